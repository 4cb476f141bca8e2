#pragma once

#include <optional>
#include <span>

#include "core/progress.hpp"
#include "formats/ply/element.hpp"
#include "formats/text/lines.hpp"

namespace cloudsieve::formats::ply {

/// The ASCII elements from `start` on, with each on a line of its own, where the file breaks them over lines or puts
/// several on one. Nothing if the file has no such lines, or its values do not come out even: then it is damaged.
std::optional<InputFile> reflowed(const InputFile& file, const LinePlace& start, std::span<const Element> elements,
                                  const Progress& progress);

}  // namespace cloudsieve::formats::ply

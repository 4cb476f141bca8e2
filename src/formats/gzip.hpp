#pragma once

#include "core/progress.hpp"
#include "formats/input_file.hpp"

namespace cloudsieve::formats {

/// The contents of every member, in a temporary file, so that any format's reader can seek in them.
InputFile gunzip(const InputFile& file, const Progress& progress);

}  // namespace cloudsieve::formats

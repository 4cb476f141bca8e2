#pragma once

#include <string_view>

#include "render/palette.hpp"

namespace cloudsieve {

/// A palette that fills the row, over what its two ends stand for.
void colour_bar(std::string_view name, const Palette& palette, std::string_view low, std::string_view high);

}  // namespace cloudsieve

#pragma once

#include <array>
#include <cstdint>

#include "scene/colouring.hpp"

namespace cloudsieve {

using Rgba = std::array<std::uint8_t, 4>;
using Palette = std::array<Rgba, 256>;

/// A colour for each class, or a map whose lightness rises evenly from the least value to the greatest.
const Palette& palette_for(const Colouring& colouring);

}  // namespace cloudsieve

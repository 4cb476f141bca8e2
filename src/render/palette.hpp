#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "pipeline/colouring.hpp"
#include "render/look.hpp"

namespace cloudsieve {

using Rgba = std::array<std::uint8_t, 4>;
using Palette = std::array<Rgba, 256>;

inline constexpr Rgba rejected_colour{255, 41, 36, 255};

const Palette& class_palette();
inline Rgba class_colour(int code) { return class_palette()[std::clamp(code, 0, 255)]; }
/// Each runs evenly through the Oklab colour space, so that equal steps in value look equal.
const Palette& palette_of(ColourMap map);
const Palette& palette_for(const Colouring& colouring, ColourMap map = ColourMap::automatic);

/// The colours that go with a background.
struct Inks {
  Rgba sky;     ///< The background at the top,
  Rgba ground;  ///< and at the bottom.
  Rgba box;
  Rgba text;
  Rgba quiet;
  Rgba plate;  ///< Behind text.
};

const Inks& inks_for(Background background);

}  // namespace cloudsieve

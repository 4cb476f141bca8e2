#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "document/layer.hpp"

namespace cloudsieve {

using Rgba = std::array<std::uint8_t, 4>;
using Palette = std::array<Rgba, 256>;

inline constexpr Rgba rejected_colour{255, 41, 36, 255};

/// For the classes of LAS, and for any other field whose values name things.
const Palette& class_palette();
const Palette& category_palette();
/// The colours repeat after the last, as they do in the picture. A negative code, which means none, gets the last.
inline Rgba category_colour(const Palette& palette, int code) {
  return code < 0 ? palette.back() : palette[code % palette.size()];
}
inline Rgba class_colour(int code) { return category_colour(class_palette(), code); }
/// Each runs evenly through the Oklab colour space, so that equal steps in value look equal.
const Palette& palette_of(ColourMap map);
const Palette& palette_for(const Layer& layer);
/// Transparent for none.
Rgba colour_of(Tint tint);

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

#include "render/palette.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include "steps/change.hpp"

namespace cloudsieve {
namespace {

/// From lightness, chroma and hue (in degrees) in the Oklab colour space.
Rgba from_oklch(double lightness, double chroma, double hue) {
  const double a = chroma * std::cos(hue * std::numbers::pi / 180);
  const double b = chroma * std::sin(hue * std::numbers::pi / 180);
  const double l = std::pow(lightness + 0.3963378 * a + 0.2158038 * b, 3);
  const double m = std::pow(lightness - 0.1055613 * a - 0.0638542 * b, 3);
  const double s = std::pow(lightness - 0.0894842 * a - 1.2914855 * b, 3);
  const auto srgb = [](double linear) {
    linear = std::clamp(linear, 0.0, 1.0);
    const double encoded = linear < 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
    return static_cast<std::uint8_t>(std::lround(255 * encoded));
  };
  return {srgb(4.0767417 * l - 3.3077116 * m + 0.2309699 * s), srgb(-1.2684380 * l + 2.6097574 * m - 0.3413194 * s),
          srgb(-0.0041961 * l - 0.7034186 * m + 1.7076147 * s), 255};
}

/// It starts well above black, which would vanish into the background and under the lighting.
Palette ramp(double first_hue, double last_hue, double chroma) {
  Palette palette;
  for (std::size_t i = 0; i < palette.size(); ++i) {
    const double along = static_cast<double>(i) / 255;
    palette[i] = from_oklch(std::lerp(0.46, 0.96, along), chroma * (1 - 0.4 * std::pow(along, 6)),
                            std::lerp(first_hue, last_hue, along));
  }
  return palette;
}

/// Blue to red, lightest at yellow. Its many hues tell small steps apart.
Palette spectrum() {
  Palette palette;
  for (std::size_t i = 0; i < palette.size(); ++i) {
    const double along = static_cast<double>(i) / 255;
    const double lightness = 0.5 + 0.38 * std::sin(std::numbers::pi * std::lerp(0.0, 0.9, std::pow(along, 1.15)));
    palette[i] = from_oklch(lightness, 0.16, std::lerp(275, 25, along));
  }
  return palette;
}

/// Blue through near white to orange, for values on either side of a middle.
Palette balance() {
  Palette palette;
  for (std::size_t i = 0; i < palette.size(); ++i) {
    const double away = std::abs(static_cast<double>(i) - 127.5) / 127.5;
    palette[i] = from_oklch(std::lerp(0.94, 0.54, away), 0.16 * away, i < 128 ? 255 : 45);
  }
  return palette;
}

/// A Catmull-Rom curve through every 17th entry, as 0xRRGGBB.
Palette through(const std::array<std::uint32_t, 16>& anchors) {
  Palette palette;
  for (int i = 0; i < 256; ++i) {
    const int span = std::min(i / 17, 14);
    const double t = (i - 17 * span) / 17.0;
    palette[i][3] = 255;
    for (int channel = 0; channel < 3; ++channel) {
      const auto at = [&](int anchor) { return static_cast<double>(anchors[anchor] >> (16 - 8 * channel) & 255); };
      const double from = at(span);
      const double rise = at(span + 1) - from;
      const double leaving = span > 0 ? (at(span + 1) - at(span - 1)) / 2 : rise;
      const double arriving = span < 14 ? (at(span + 2) - from) / 2 : rise;
      const double value = from + t * rise + t * (1 - t) * std::lerp(leaving - rise, rise - arriving, t);
      palette[i][channel] = static_cast<std::uint8_t>(std::lround(std::clamp(value, 0.0, 255.0)));
    }
  }
  return palette;
}

/// Within 5 of 255 of the map by Nathaniel Smith, Stéfan van der Walt and Eric Firing.
Palette viridis() {
  return through({0x440154, 0x481A6C, 0x472F7D, 0x414487, 0x39568C, 0x31688E, 0x2A788E, 0x23888E, 0x1F988B, 0x22A884,
                  0x35B779, 0x54C568, 0x7AD151, 0xA5DB36, 0xD2E21B, 0xFDE725});
}

/// Within 5 of 255 of the map by Anton Mikhailov.
Palette turbo() {
  return through({0x30123B, 0x4143A7, 0x4771E9, 0x3E9BFE, 0x22C5E2, 0x1AE4B6, 0x46F884, 0x88FF4E, 0xB9F635, 0xE1DD37,
                  0xFABA39, 0xFD8D27, 0xF05B12, 0xD63506, 0xAF1801, 0x7A0403});
}

/// Numbers that are near one another differ in hue by the golden angle, and in lightness too.
Palette categories() {
  constexpr std::array lightness{0.76, 0.66, 0.84};
  Palette palette;
  for (std::size_t i = 0; i < palette.size(); ++i)
    palette[i] = from_oklch(lightness[i % lightness.size()], 0.13, 195 + 137.508 * static_cast<double>(i));
  palette.back() = {136, 138, 150, 255};
  return palette;
}

}  // namespace

const Palette& category_palette() {
  static const Palette palette = categories();
  return palette;
}

const Palette& palette_of(ColourMap map) {
  static const Palette lagoon = ramp(275, 85, 0.135);
  static const std::array palettes{lagoon,    lagoon, ramp(290, 465, 0.17), ramp(0, 0, 0), spectrum(), balance(),
                                   viridis(), turbo()};
  return palettes.at(static_cast<std::size_t>(map));
}

const Palette& palette_for(const Layer& layer) {
  const Colouring& colouring = layer.pipeline->colouring();
  const ColourMap map = layer.colour_map;
  if (colouring.kind == Paint::Kind::classes)
    return holds_classes(colouring.name) ? class_palette() : category_palette();
  if (map == ColourMap::automatic && colouring.kind == Paint::Kind::scalar && is_signed_change(colouring.name))
    return palette_of(ColourMap::balance);
  return palette_of(map == ColourMap::automatic && colouring.name != "z" ? ColourMap::ember : map);
}

Rgba colour_of(Tint tint) {
  static constexpr std::array<Rgba, 7> colours{{{},
                                                {78, 200, 204, 255},
                                                {250, 150, 74, 255},
                                                {168, 144, 250, 255},
                                                {142, 208, 100, 255},
                                                {244, 130, 184, 255},
                                                {200, 205, 214, 255}}};
  return colours.at(static_cast<std::size_t>(tint));
}

const Inks& inks_for(Background background) {
  static constexpr Inks dark{{27, 32, 42, 255},    {11, 13, 18, 255},    {255, 194, 71, 255},
                             {228, 232, 240, 255}, {150, 159, 178, 255}, {20, 23, 30, 215}};
  static constexpr Inks light{{250, 251, 253, 255}, {222, 227, 235, 255}, {200, 112, 0, 255},
                              {28, 33, 43, 255},    {92, 101, 120, 255},  {255, 255, 255, 220}};
  return background == Background::dark ? dark : light;
}

}  // namespace cloudsieve

#pragma once

// The place that the sample scans, as functions of (x, y) in metres: a river valley with a village, a bridge, fields
// and wooded hills. It uses only arithmetic that IEEE 754 rounds exactly, so every device sees the same valley.

#include <cmath>
#include <cstdint>

#include "compute/keys.hpp"

namespace cloudsieve::valley {

inline constexpr float width = 480;
inline constexpr float length = 340;
inline constexpr float water_level = 212;

struct Colour {
  float red, green, blue;

  constexpr Colour operator*(float gain) const { return {red * gain, green * gain, blue * gain}; }
};

/// ASPRS classes.
enum Class : std::uint8_t {
  nothing = 0,
  ground = 2,
  shrub = 4,
  tree = 5,
  building = 6,
  low_noise = 7,
  water = 9,
  road = 11,
  bridge = 17,
  high_noise = 18
};

struct Surface {
  float z;
  Colour colour;
  float reflectance;
  Class kind;
};

constexpr std::uint32_t mix_bits(std::uint32_t bits) {
  bits = (bits ^ bits >> 16) * 0x9E37'79B1;
  bits = (bits ^ bits >> 13) * 0x85EB'CA77;
  return bits ^ bits >> 16;
}

/// A stream of numbers in [0, 1).
class Dice {
 public:
  constexpr explicit Dice(std::uint32_t seed) : state_(mix_bits(seed)) {}
  constexpr Dice(int x, int y, std::uint32_t salt)
      : Dice(static_cast<std::uint32_t>(x) * 0x27D4'EB2F + static_cast<std::uint32_t>(y) * 0x1656'67B1 + salt) {}

  constexpr float roll() { return static_cast<float>(mix_bits(state_ += 0x9E37'79B9) >> 8) * 0x1p-24F; }
  constexpr float between(float low, float high) { return low + (high - low) * roll(); }

 private:
  std::uint32_t state_;
};

constexpr float blend(float a, float b, float t) { return a + (b - a) * t; }
constexpr Colour blend(Colour a, Colour b, float t) {
  return {blend(a.red, b.red, t), blend(a.green, b.green, t), blend(a.blue, b.blue, t)};
}
/// 0 before `start`, 1 after `end`, and smooth between.
constexpr float ramp(float start, float end, float value) {
  const float t = std::min(std::max((value - start) / (end - start), 0.0F), 1.0F);
  return t * t * (3 - 2 * t);
}
HOST_DEVICE inline int cell_of(float value) { return static_cast<int>(value + 4096) - 4096; }

/// Like sin(2 pi turns), from parabolas.
HOST_DEVICE inline float wave(float turns) {
  const float t = turns - static_cast<float>(cell_of(turns + 0.5F));
  const float arch = 8 * t - 16 * t * std::abs(t);
  return arch * (0.775F + 0.225F * std::abs(arch));
}

/// Smooth noise in [0, 1) with features `size` metres apart.
HOST_DEVICE inline float noise(float x, float y, float size, std::uint32_t salt) {
  const int i = cell_of(x / size);
  const int j = cell_of(y / size);
  const float u = ramp(0, 1, x / size - static_cast<float>(i));
  const float v = ramp(0, 1, y / size - static_cast<float>(j));
  const auto row = [&](int at) { return blend(Dice(i, at, salt).roll(), Dice(i + 1, at, salt).roll(), u); };
  return blend(row(j), row(j + 1), v);
}

/// Metres north of the middle of the river.
HOST_DEVICE inline float from_river(float x, float y) {
  return y - (140 + 30 * wave(x / 310 + 0.08F) + 9 * wave(x / 127 + 0.4F));
}

HOST_DEVICE inline float land_height(float x, float y) {
  const float north = from_river(x, y);
  const float bank = 3.6F * ramp(7, 19, std::abs(north)) - 1 + 0.012F * std::abs(north);
  const float hills = 62 * ramp(190, 350, y + 0.35F * (north - y + 140)) + 20 * ramp(45, 190, -north);
  const float relief = 0.35F + 0.75F * noise(x, y, 135, 11) + 0.2F * noise(x, y, 47, 2);
  return water_level + bank + hills * relief + 0.5F * noise(x, y, 13, 3);
}

// The village is a grid of plots, turned a little against the axes, with a lane after every second one.
inline constexpr float plot_size = 21;
inline constexpr float village_cos = 0.9659258F;
inline constexpr float village_sin = 0.258819F;

struct Place {
  float x, y;
};
constexpr Place to_village(float x, float y) {
  return {(x - 232) * village_cos + (y - 150) * village_sin, (y - 150) * village_cos - (x - 232) * village_sin};
}
constexpr Place from_village(float u, float v) {
  return {232 + u * village_cos - v * village_sin, 150 + u * village_sin + v * village_cos};
}
/// Below 1 within the village.
constexpr float village_reach(Place plot) { return plot.x * plot.x / (125 * 125) + plot.y * plot.y / (92 * 92); }

/// Metres from the middle of the high street, which crosses the river and winds up the hill.
HOST_DEVICE inline float from_high_street(Place plot) {
  return std::abs(plot.x - 34 * ramp(80, 150, std::abs(plot.y)) * wave(plot.y / 170));
}

HOST_DEVICE inline bool is_paved(float x, float y) {
  const Place plot = to_village(x, y);
  if (from_high_street(plot) < 3.2F) return true;
  const auto from_lane = [](float at) {
    return std::abs(at - 2 * plot_size * static_cast<float>(cell_of(at / (2 * plot_size) + 0.5F)));
  };
  return village_reach(plot) < 1 && std::abs(from_river(x, y)) > 21 &&
         std::min(from_lane(plot.x), from_lane(plot.y)) < 1.7F;
}

HOST_DEVICE inline float woodland(float x, float y) {
  return ramp(0.52F, 0.62F, 0.62F * noise(x, y, 70, 4) + 0.55F * ramp(190, 280, y) + 0.2F * ramp(70, 0, y));
}

HOST_DEVICE inline Surface farmland(float x, float y, float z) {
  const Colour meadow = blend(Colour{92, 134, 62}, Colour{142, 164, 80}, noise(x, y, 24, 5));
  const Place plot = to_village(x, y);
  const float across = plot.x / 46;
  const int strip = cell_of(across);
  const float along = plot.y / 64 + Dice(strip, 0, 6).roll();
  Dice dice(strip, cell_of(along), 7);
  const float crop = dice.roll();
  const float rows = wave((dice.roll() < 0.5F ? plot.x : plot.y) / 3.1F);
  const float edge = std::min(0.5F - std::abs(across - static_cast<float>(strip) - 0.5F),
                              0.5F - std::abs(along - static_cast<float>(cell_of(along)) - 0.5F));
  const bool is_field = village_reach(plot) > 1.05F && std::abs(from_river(x, y)) > 27 && edge > 0.025F && crop < 0.85F;
  if (!is_field) return {z, meadow, 0.5F, ground};
  const Colour colour = crop < 0.3F    ? Colour{222, 188, 104}
                        : crop < 0.48F ? Colour{150, 112, 80}
                        : crop < 0.7F  ? Colour{160, 184, 84}
                                       : Colour{104, 150, 76};
  return {z + 0.09F * rows, colour * (1 + 0.06F * rows), 0.72F - 0.4F * crop, ground};
}

/// The land, the water and what is paved.
HOST_DEVICE inline Surface terrain(float x, float y) {
  const float z = land_height(x, y);
  const float shore = std::abs(from_river(x, y));
  if (from_high_street(to_village(x, y)) < 4.2F && shore < 24) {
    return {std::max(z, water_level + 3 + 2.6F * ramp(24, 0, shore)), {196, 188, 174}, 0.36F, bridge};
  }
  if (z < water_level) {
    return {water_level, blend(Colour{52, 112, 160}, Colour{104, 168, 184}, ramp(3, 12, shore + 3 * noise(x, y, 6, 8))),
            0.05F, water};
  }
  if (is_paved(x, y)) return {z, {168, 163, 156}, 0.2F, road};
  Surface surface = farmland(x, y, z);
  surface.colour =
      blend(surface.colour, {70, 92, 52}, woodland(x, y) * ramp(0.9F, 1.2F, village_reach(to_village(x, y))));
  surface.colour = blend(Colour{196, 184, 146}, surface.colour, ramp(0.2F, 1.1F, z - water_level));
  return surface;
}

/// What stands over (x, y), if its z is above 0. `dice` spreads returns down walls and through leaves.
HOST_DEVICE inline Surface house(float x, float y, Dice& dice) {
  const Place plot = to_village(x, y);
  const int i = cell_of(plot.x / plot_size);
  const int j = cell_of(plot.y / plot_size);
  const Place middle{(static_cast<float>(i) + 0.5F) * plot_size, (static_cast<float>(j) + 0.5F) * plot_size};
  const Place site = from_village(middle.x, middle.y);
  Dice plan(i, j, 9);
  const bool is_tower = i == 0 && j == 1;
  if (village_reach(middle) > plan.between(0.7F, 1.15F) || std::abs(from_river(site.x, site.y)) < 25) return {};

  const bool turned = plan.roll() < 0.5F;
  const float along = turned ? plot.y - middle.y : plot.x - middle.x;
  const float across = turned ? plot.x - middle.x : plot.y - middle.y;
  const float half_length = is_tower ? 4.6F : plan.between(5.4F, 7.4F);
  const float half_width = is_tower ? 4.6F : plan.between(3.8F, 5.2F);
  const float from_gable = half_length - std::abs(along);
  const float from_eave = half_width - std::abs(across);
  const float inside = std::min(from_gable, from_eave);
  if (inside < -1) return {};

  const float floor = land_height(site.x, site.y);
  const float eaves = is_tower ? 21 : plan.between(3.6F, 7.5F);
  const bool hipped = plan.roll() < 0.3F || is_tower;
  const float top = eaves + std::max(hipped ? inside : from_eave, 0.0F) * (is_tower ? 3.2F : plan.between(0.7F, 1));
  const float tiles = plan.roll();
  if (inside < 0) {
    // The beam is slanted, so what would land beside a house hits its wall.
    return {floor + dice.roll() * top, blend(Colour{244, 234, 214}, Colour{232, 204, 160}, tiles), 0.62F, building};
  }
  const Colour roof = is_tower        ? Colour{92, 168, 150}
                      : tiles < 0.22F ? Colour{104, 112, 128}
                                      : blend(Colour{190, 78, 54}, Colour{226, 132, 80}, tiles);
  const float facing = hipped && from_gable < from_eave ? along : across;
  return {floor + top, roof * (facing < 0 ? 1.05F : 0.8F), 0.3F + 0.25F * tiles, building};
}

/// As house(), for one of two offset grids of trees, which together let crowns overlap.
HOST_DEVICE inline Surface crown(float x, float y, int grid, Dice& dice) {
  constexpr float spacing = 10.5F;
  const float shift = 0.5F * static_cast<float>(grid);
  const int i = cell_of(x / spacing + shift);
  const int j = cell_of(y / spacing + shift);
  Dice plan(i, j, 10 + grid);
  const float radius = plan.between(2.4F, 4.8F);
  const float slack = 0.5F * spacing - radius;
  const float trunk_x = (static_cast<float>(i) + 0.5F - shift) * spacing + plan.between(-slack, slack);
  const float trunk_y = (static_cast<float>(j) + 0.5F - shift) * spacing + plan.between(-slack, slack);
  const float dx = (x - trunk_x) / radius;
  const float dy = (y - trunk_y) / radius;
  const float out = std::sqrt(dx * dx + dy * dy);
  if (out > 1) return {};

  const float shore = std::abs(from_river(trunk_x, trunk_y));
  const Place plot = to_village(trunk_x, trunk_y);
  const float on_bank = shore < 22 ? 0.3F : 0;
  const float chance =
      village_reach(plot) < 1.1F ? on_bank : std::max(0.94F * woodland(trunk_x, trunk_y), on_bank + 0.012F);
  if (plan.roll() > chance || shore < 14 || from_high_street(plot) < 8) return {};

  const float foot = land_height(trunk_x, trunk_y);
  const bool conifer = plan.roll() < ramp(6, 40, foot - water_level);
  const float tall = radius * (conifer ? plan.between(3.8F, 5) : plan.between(2.3F, 3.2F));
  const float lumps = noise(x, y, 1.3F, 12);
  const float dome = std::sqrt(1 - out * out) * (dice.roll() < 0.25F * out ? -0.55F : 1);
  const float rise = conifer ? 1 - 0.82F * out + 0.07F * (lumps - 0.5F) : 0.52F + dome * (0.34F + 0.14F * lumps);
  const float depth = dice.roll();
  const float hue = plan.roll();
  const Colour leaves = conifer       ? blend(Colour{36, 92, 66}, Colour{70, 124, 76}, hue)
                        : hue < 0.78F ? blend(Colour{72, 128, 56}, Colour{150, 178, 70}, hue)
                                      : blend(Colour{226, 180, 62}, Colour{206, 112, 48}, (hue - 0.78F) * 4.5F);
  return {foot + tall * (rise - 0.16F * depth * depth * depth),
          leaves * (0.72F + 0.3F * rise + 0.16F * lumps - 0.14F * (dx + dy)), 0.22F + 0.2F * lumps,
          tall < 7 ? shrub : tree};
}

HOST_DEVICE inline Surface canopy(float x, float y, Dice& dice) {
  const Surface first = crown(x, y, 0, dice);
  const Surface second = crown(x, y, 1, dice);
  return first.z > second.z ? first : second;
}

}  // namespace cloudsieve::valley

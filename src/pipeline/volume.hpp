#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/raster.hpp"

namespace cloudsieve {

inline constexpr std::size_t max_outline_corners = 1000;

/// What heights are measured from.
enum class Base : std::uint8_t { rim, level, surface };

struct VolumeSpec {
  double cell = 1;
  double fill = 0;
  Base base = Base::rim;
  double level = 0;
  /// The corners of a polygon. If there are any, only the cells whose centres are inside it count.
  std::vector<std::array<double, 2>> outline;

  /// Throws a UsageError for values that mean nothing.
  void check() const;
  /// The rasters of mean heights that it compares. One that spans more cells gives the same volume.
  [[nodiscard]] RasterSpec surfaces() const;
  bool operator==(const VolumeSpec&) const = default;
};

/// Areas are in the unit of x and y, squared, and volumes in that times the unit of z.
struct Volume {
  double above = 0;
  double below = 0;
  double area = 0;            ///< Of the cells that were compared.
  double area_unmatched = 0;  ///< Of those that lack one height or both.
  RasterGrid difference;      ///< The surface less the base.
  std::vector<std::string> warnings;

  [[nodiscard]] double net() const { return above - below; }
};

/// A raster of mean heights, and its cloud's name for messages.
struct Surface {
  const RasterGrid& heights;
  std::string name;
};

/// `base` is null except for Base::surface. Throws an Error for angles, and for surfaces in different systems or units.
Volume measure_volume(const Surface& surface, const Surface* base, const VolumeSpec& spec);

}  // namespace cloudsieve

#pragma once

#include <cstdint>
#include <span>

#include "compute/algorithms.hpp"
#include "compute/spatial/point_set.hpp"
#include "core/progress.hpp"

namespace cloudsieve {

inline constexpr int max_window_cells = 1000;

/// The square cells that a terrain is modelled in. They begin at multiples of their size, as voxels do.
struct TerrainCells {
  double size;
  double z_unit = 1;  ///< In units of x and y.
};

struct GroundFilter {
  TerrainCells cells;
  int window;    ///< In cells: the radius of the largest opening.
  double slope;  ///< Rise over run.
};

/// The points whose value in an array has one of these keys, or if it is inverted, none.
struct PointsWithKeys {
  const std::byte* values;
  ScalarType type;
  KeyRange keys;
  bool is_inverted = false;
};

/// The bare earth under a set of points. Results are the same for points in any order. Both wait for the device, throw
/// an Error if the cells would not fit in memory, and call `progress`, which may throw to stop them.
class Terrain : public Algorithms {
 public:
  using Algorithms::Algorithms;

  /// `heights` get each point's z less the ground's. `scores` get the size of that, less what the ground's slope there
  /// accounts for, and at least 0. Both are NaN for the points `left_out`, and for those too far from the origin for
  /// their cell to have a number. Returns how many there are of the latter.
  virtual std::uint32_t find_ground(PointSet& set, const GroundFilter& filter, std::span<const PointsWithKeys> left_out,
                                    float* heights, float* scores, const Progress& progress) = 0;

  /// As Neighbours::heights_above, but from a surface through the mean of each cell's ground points. Only a point that
  /// is hundreds of cells from any is measured from the nearest.
  virtual bool heights_above(PointSet& set, const TerrainCells& cells, const std::uint8_t* is_ground, float* heights,
                             const Progress& progress) = 0;
};

}  // namespace cloudsieve

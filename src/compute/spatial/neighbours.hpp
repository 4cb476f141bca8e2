#pragma once

#include "compute/algorithms.hpp"
#include "compute/spatial/point_set.hpp"
#include "core/progress.hpp"

namespace cloudsieve {

inline constexpr int max_neighbours = 256;

/// Scores from the points around each point. All give the same result for points in any order, and wait for the
/// device. `progress` is called between slices of the work, and may throw to stop it.
class Neighbours : public Algorithms {
 public:
  using Algorithms::Algorithms;

  /// The mean distance to the `k` nearest other points, or to all of them where there are fewer.
  virtual void mean_distances(PointSet& set, int k, float* distances, const Progress& progress) = 0;

  /// How many other points lie at most `radius` away, or `cap` if that is less: a low one saves time in a dense cloud.
  virtual void count_within(PointSet& set, double radius, std::uint32_t* counts, const Progress& progress,
                            std::uint32_t cap = ~0U) = 0;

  /// The height above the nearest ground point (in x and y, and then the lowest), whose own is 0. Returns false if
  /// there is none.
  virtual bool heights_above(PointSet& set, const std::uint8_t* is_ground, float* heights,
                             const Progress& progress) = 0;
};

}  // namespace cloudsieve

#pragma once

#include "compute/deriving.hpp"
#include "core/progress.hpp"

namespace cloudsieve {

inline constexpr int max_neighbours = 256;

/// The steps that look at other points. Each takes a list in device memory, which it may reorder, and leaves its result
/// in the tags. All are exact, give the same result for a list in any order, and wait for the device. `progress` is
/// called between slices of the work, and may throw to stop it.
class Neighbours : public Algorithms {
 public:
  using Algorithms::Algorithms;

  struct List {
    ListedPoint* points;
    std::uint32_t count;
  };

  /// A float: the mean distance to the `k` nearest other points, or to all of them where there are fewer.
  virtual void mean_distances(List list, int k, const Progress& progress) = 0;

  /// How many other points lie at most `radius` away.
  virtual void count_within(List list, double radius, const Progress& progress) = 0;

  /// A float: the height above the nearest (in x and y, and then the lowest) of the points tagged 1, whose own is 0.
  /// Returns false if there is none.
  virtual bool heights_above(List list, const Progress& progress) = 0;

  /// 1 for the point of each cell that is nearest to its centre, and on a tie has the least tag; otherwise 0. With
  /// `centroid` that point moves to its cell's mean.
  virtual void pick_voxels(List list, double size, bool centroid, const Progress& progress) = 0;
};

}  // namespace cloudsieve

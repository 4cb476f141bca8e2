#pragma once

#include <array>

#include "compute/algorithms.hpp"
#include "compute/spatial/point_set.hpp"
#include "core/progress.hpp"

namespace cloudsieve {

/// Thinning by cubic cells. It waits for the device, and `progress` may throw to stop it.
class Voxels : public Algorithms {
 public:
  using Algorithms::Algorithms;

  /// 1 for the point of each cell that is nearest to its centre, and on a tie comes first in the file; otherwise 0.
  /// `file_order` has each point's place in the file, or is null if the set is in that order. Unless they are null,
  /// `centroids` get the mean of its cell for a chosen point, and its own position for any other.
  ///
  /// A cell begins at a multiple of `size`, which is compared with a coordinate as a typed bound is. Throws an Error if
  /// the cells are too small to be numbered.
  virtual void pick_voxels(PointSet& set, double size, const std::uint32_t* file_order, std::uint8_t* chosen,
                           std::array<double*, 3> centroids, const Progress& progress) = 0;
};

}  // namespace cloudsieve

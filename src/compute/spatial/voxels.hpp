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
  /// Unless they are null, `centroids` get the mean of its cell for a chosen point, and its own position for any other.
  virtual void pick_voxels(PointSet& set, double size, std::uint8_t* chosen, std::array<double*, 3> centroids,
                           const Progress& progress) = 0;
};

}  // namespace cloudsieve

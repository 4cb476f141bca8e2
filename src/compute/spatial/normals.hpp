#pragma once

#include <array>
#include <optional>

#include "compute/spatial/neighbours.hpp"

namespace cloudsieve {

class Normals : public Algorithms {
 public:
  using Algorithms::Algorithms;

  /// The unit normal of the plane that best fits each point and its `k` nearest others, turned toward `viewpoint` or
  /// else upward; NaN where they lie on a line. It waits for the device, and `progress` may throw to stop it.
  virtual void estimate(PointSet& set, int k, const std::optional<std::array<double, 3>>& viewpoint,
                        std::array<float*, 3> normals, const Progress& progress) = 0;
};

}  // namespace cloudsieve

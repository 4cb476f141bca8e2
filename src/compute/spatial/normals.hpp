#pragma once

#include <array>
#include <optional>

#include "compute/spatial/neighbours.hpp"

namespace cloudsieve {

/// From the eigenvalues λ1 ≥ λ2 ≥ λ3 of a neighbourhood's covariance. NaN where all its points are one.
struct ShapeScores {
  float* linearity;    ///< (λ1 − λ2) / λ1
  float* planarity;    ///< (λ2 − λ3) / λ1
  float* curvature;    ///< λ3 / (λ1 + λ2 + λ3)
  float* verticality;  ///< 1 − |nz|, and NaN where the normal is.
};

class Normals : public Algorithms {
 public:
  using Algorithms::Algorithms;

  /// The unit normal of the plane that best fits each point and its `k` nearest others, turned toward `viewpoint` or
  /// else upward; NaN where they lie on a line. It waits for the device, and `progress` may throw to stop it.
  virtual void estimate(PointSet& set, int k, const std::optional<std::array<double, 3>>& viewpoint,
                        std::array<float*, 3> normals, const Progress& progress) = 0;

  /// Of the same neighbourhoods, and likewise.
  virtual void describe(PointSet& set, int k, const ShapeScores& scores, const Progress& progress) = 0;
};

}  // namespace cloudsieve

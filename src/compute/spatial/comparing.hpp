#pragma once

#include "compute/algorithms.hpp"
#include "compute/spatial/point_set.hpp"
#include "core/progress.hpp"

namespace cloudsieve {

/// The lengths of M3C2 (Lague, Brodu and Leroux, 2013).
struct M3c2Scales {
  double normal_radius;
  double cylinder_radius;
  double reach;  ///< Of the cylinder, each way along the normal.
};

/// Measures each point of a set against a reference, which may have another encoding. Results are the same for points
/// in any order, and NaN if the reference is empty. These wait for the device, and `progress` may throw to stop them.
class Comparing : public Algorithms {
 public:
  using Algorithms::Algorithms;

  /// To the nearest point of the reference, within 5 × 10⁻⁷ of itself.
  virtual void distances(PointSet& set, PointSet& reference, float* distances, const Progress& progress) = 0;

  /// The set's mean along the upward normal less the reference's, and the 95% level of detection. Both are NaN with no
  /// plane or an empty cylinder, and the level also where one has a single point. Returns how many exceed their level.
  virtual std::uint32_t m3c2(PointSet& set, PointSet& reference, const M3c2Scales& scales, float* changes,
                             float* levels, const Progress& progress) = 0;
};

}  // namespace cloudsieve

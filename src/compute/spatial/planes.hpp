#pragma once

#include <array>
#include <vector>

#include "compute/algorithms.hpp"
#include "compute/spatial/point_set.hpp"

namespace cloudsieve {

/// Coordinates u and v along a plane, and w across it. The plane holds the points with |w| <= 1.
struct PlaneFrame {
  std::array<double, 3> origin;               ///< Each coordinate is that of some point of the set.
  std::array<std::array<double, 4>, 3> rows;  ///< Of u, v and w, over (position - origin, 1).
};

/// Sums of integers, which do not depend on the order of the points.
struct PlaneSums {
  static constexpr int units = 1 << 15;  ///< In a length of 1.

  std::int64_t held;
  /// The rest is of those among them with |u| and |v| up to 1.
  std::int64_t count;
  std::array<std::int64_t, 3> sums;
  std::array<std::int64_t, 6> products;  ///< uu, uv, vv, uw, vw and ww.
};

/// The passes over a set that fitting a plane needs. They wait for the device.
class Planes : public Algorithms {
 public:
  using Algorithms::Algorithms;

  /// Up to `most` positions. They are chosen and shuffled by their coordinates alone, so the points' order has no part.
  /// With a frame, they are of the points that a tilt and a lift could bring in or leave out:
  /// ||w| - 1| <= hypot(u, v) + lift.
  virtual std::vector<std::array<double, 3>> sample(const PointSet& set, std::uint32_t most,
                                                    const PlaneFrame* near_faces = nullptr, double lift = 0) = 0;

  virtual PlaneSums add_up(const PointSet& set, const PlaneFrame& frame) = 0;
};

}  // namespace cloudsieve

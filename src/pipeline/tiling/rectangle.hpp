#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "core/bounds.hpp"

namespace cloudsieve::tiling {

using Xy = std::array<double, 2>;

/// In plan. It has its low edges and not its high ones, so those that adjoin share no point. The default is the plane.
struct Rectangle {
  Xy min{-HUGE_VAL, -HUGE_VAL};
  Xy max{HUGE_VAL, HUGE_VAL};

  [[nodiscard]] bool holds(Xy at) const {
    return min[0] <= at[0] && at[0] < max[0] && min[1] <= at[1] && at[1] < max[1];
  }
  [[nodiscard]] bool holds(const Bounds& box) const {
    return holds(Xy{box.min[0], box.min[1]}) && holds(Xy{box.max[0], box.max[1]});
  }
  [[nodiscard]] bool touches(const Bounds& box) const {
    return min[0] <= box.max[0] && box.min[0] < max[0] && min[1] <= box.max[1] && box.min[1] < max[1];
  }
  /// How far a place is inside the nearest edge. It is negative outside.
  [[nodiscard]] double depth_of(Xy at) const {
    return std::min({at[0] - min[0], max[0] - at[0], at[1] - min[1], max[1] - at[1]});
  }
  /// By a little more than `margin`, for the rounding of searches and of float32 coordinates.
  [[nodiscard]] Rectangle grown(double margin, double precision) const {
    const auto by = [&](double edge) { return 1.001 * margin + precision * std::abs(edge) + 1e-300; };
    return {{min[0] - by(min[0]), min[1] - by(min[1])}, {max[0] + by(max[0]), max[1] + by(max[1])}};
  }
};

}  // namespace cloudsieve::tiling

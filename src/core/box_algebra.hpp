#pragma once

#include <algorithm>
#include <cmath>

#include "core/bounds.hpp"

namespace cloudsieve {

/// It touches none, and adds nothing to another.
inline constexpr Bounds no_bounds{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
inline constexpr Bounds all_space{no_bounds.max, no_bounds.min};

inline void include(Bounds& whole, const Bounds& part) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    whole.min[axis] = std::min(whole.min[axis], part.min[axis]);
    whole.max[axis] = std::max(whole.max[axis], part.max[axis]);
  }
}

inline bool overlap(const Bounds& a, const Bounds& b) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (a.max[axis] < b.min[axis] || b.max[axis] < a.min[axis]) return false;
  }
  return true;
}

}  // namespace cloudsieve

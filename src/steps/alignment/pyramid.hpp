#pragma once

#include <cmath>

#include "compute/spatial/pairing.hpp"

namespace cloudsieve {

/// Two clouds where they could overlap, as patches of several sizes.
struct Pyramid {
  struct Level {
    double cell;  ///< In the local frame.
    Patches moving;
    Patches reference;
  };

  LocalFrame frame{};
  std::vector<Level> levels;  ///< The finest first. There are none if the clouds lie apart.
};

/// For Pairing::sample().
inline constexpr Bounds everywhere{{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}};

/// The finest level follows from the moving cloud's density. The coarsest has cells of up to `reach`.
Pyramid make_pyramid(Device& device, const PointSet& moving, const PointSet& reference, double reach,
                     const Progress& progress);

}  // namespace cloudsieve

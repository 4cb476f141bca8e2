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

/// The finest level has at least about so many `patches`, where the moving cloud has the points for that. There are
/// coarser ones with cells of up to `coarsest_cell`.
struct Fineness {
  std::uint32_t patches;
  double coarsest_cell;
};

/// Neither set is empty.
Pyramid make_pyramid(Device& device, const PointSet& moving, const PointSet& reference, double reach, Fineness fineness,
                     const Progress& progress);

}  // namespace cloudsieve

#pragma once

// One step of Gauss and Newton, which leaves alone what the surfaces do not fix.

#include "compute/spatial/pairing.hpp"

namespace cloudsieve {

/// The ways in which one surface could move over the other and fit as well.
struct Freedom {
  int ways = 0;
  /// How much of a turn about x, y and z, and then of a shift along each, lies within them: from 0 to 1.
  std::array<double, 6> shares{};
};

/// In the local frame.
struct Correction {
  Twist twist{};
  Matrix motion = identity;  ///< The twist, made rigid about the middle of the pairs.
  double length = 0;         ///< About how far it moves them.
  Freedom freedom;
};

/// The sums are of at least one pair.
Correction correction_for(const PairSums<double>& sums);

}  // namespace cloudsieve

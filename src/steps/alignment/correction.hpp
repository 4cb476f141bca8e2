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
  /// Of the weakest way that is held: the mean squared change in the gaps, for a motion that moves the points by 1.
  double stiffness = 1;
};

/// The sums are of at least one pair.
Correction correction_for(const PairSums<double>& sums);

/// After the twist, and scaled as the pairs' weights are. There is at least one.
double median_gap(std::span<const Pair> pairs, const Twist& twist);

/// Weights cannot leave a pose that shares a slip or a heap out over the whole cloud by a tilt. This fits halves and
/// quarters alone, and returns the best fit if it leaves the median gap far below `median`.
std::optional<Correction> correction_by_stable_part(std::span<const Pair> pairs, double median);

}  // namespace cloudsieve

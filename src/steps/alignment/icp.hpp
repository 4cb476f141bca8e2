#pragma once

#include <functional>

#include "steps/alignment/correction.hpp"

namespace cloudsieve {

struct Alignment {
  enum class Outcome : std::uint8_t { converged, still_moving, ill_fitting, unpaired };

  Outcome outcome = Outcome::unpaired;
  Matrix pose = identity;
  double shift = 0;  ///< How far it moves the middle of what the clouds share.
  Freedom freedom;
  double stiffness = 0;  ///< As a Correction's.
  /// The share of the moved points that have one of the reference within reach, and the RMS of those distances.
  double overlap = 0;
  std::optional<double> rms;
};

/// Moves one cloud rigidly onto another by generalised ICP, from coarse patches to fine and last to the points
/// themselves, pairing what lies within `reach`. `show`, unless it is empty, is told each pose on the way.
Alignment align(Device& device, const PointSet& moving, PointSet& reference, double reach,
                const std::function<void(const Matrix&)>& show, const Progress& progress);

}  // namespace cloudsieve

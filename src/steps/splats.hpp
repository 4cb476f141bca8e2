#pragma once

#include "steps/plan.hpp"

namespace cloudsieve {

/// If the points are Gaussian splats, makes the plan of a transform turn and scale those too, or warn that it cannot.
/// With `always_turns`, the matrix is rigid, and what the plan reads and writes does not depend on it.
void move_splats(Plan& plan, const Incoming& incoming, bool always_turns);

}  // namespace cloudsieve

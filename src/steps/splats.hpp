#pragma once

#include "steps/plan.hpp"

namespace cloudsieve {

/// If the points are Gaussian splats, makes the plan of a transform turn and scale those too, or warn that it cannot.
void move_splats(Plan& plan, const Incoming& incoming);

}  // namespace cloudsieve

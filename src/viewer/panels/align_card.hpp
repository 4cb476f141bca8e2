#pragma once

namespace cloudsieve {

struct StepBody;

/// The reach of an Align step, and what it has found.
void align_controls(StepBody& body);

}  // namespace cloudsieve

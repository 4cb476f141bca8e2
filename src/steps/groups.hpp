#pragma once

#include <vector>

#include "steps/step.hpp"

namespace cloudsieve {

/// A run of the table of steps that serve one purpose.
struct StepGroup {
  std::string_view title;
  std::span<const StepKind* const> kinds;
};

/// Together they are step_kinds().
std::vector<StepGroup> step_groups();

}  // namespace cloudsieve

#pragma once

#include <optional>
#include <vector>

#include "pipeline/stage.hpp"

namespace cloudsieve {

/// The points on one side of a step that labels: those that it would keep, or those that it would drop.
struct LabelledSide {
  /// Every class that reaches the step, with this side's points of it. None if the codes are spread too widely to
  /// count.
  std::vector<ClassCount> classes;
  /// How many take the side's label: 0 if it has none, and nothing if that cannot be told.
  std::optional<std::uint64_t> labelled;
};

struct Labelled {
  LabelledSide kept;
  LabelledSide rejected;
};

/// From the result of a stage that labels, in a pipeline with histograms.
Labelled count_labelled(const Stage& stage, const StepResult& result);

}  // namespace cloudsieve

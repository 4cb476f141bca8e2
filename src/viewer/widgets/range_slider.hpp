#pragma once

#include <array>
#include <optional>
#include <string>

#include "pipeline/pipeline.hpp"

namespace cloudsieve {

/// Where the low and high handles are, as values. An absent one rests at its end, and is open.
using Handles = std::array<std::optional<double>, 2>;

/// Two handles over a step's histograms: grey for the points that reach it, and coloured for those finally kept.
/// Dragging between the handles moves both. A handle that is not `movable` is not shown. Returns whether one moved.
bool range_slider(const std::string& name, const Numbers::OfStep& step, Handles& handles,
                  std::array<bool, 2> movable = {true, true});

}  // namespace cloudsieve

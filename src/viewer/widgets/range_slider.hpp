#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>

#include "pipeline/pipeline.hpp"
#include "viewer/app/interface.hpp"

namespace cloudsieve {

/// Where the low and high handles are, as values. An absent one rests at its end, and is open.
using Handles = std::array<std::optional<double>, 2>;

struct RangeStyle {
  std::array<bool, 2> movable{true, true};  ///< A handle that is not, is not shown.
  ImU32 incoming = colours::dropped;
  ImU32 surviving = colours::kept;
  std::function<ImU32(double value)> colour_at;  ///< If set, in place of `surviving`.
  /// Of the counts, for the bars' heights. A root keeps thin tails, which are what people cut off, in sight.
  float power = 0.5F;
};

/// Two handles over a step's histograms. Dragging between the handles moves both. Returns whether one moved. Its
/// magnifiers, and the wheel with Ctrl, change `zoom`, which is as Stage::zoom().
bool range_slider(const std::string& name, const Numbers::OfStep& step, Handles& handles, std::optional<KeyRange>& zoom,
                  const RangeStyle& style = {});

}  // namespace cloudsieve

#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/number.hpp"
#include "core/table.hpp"
#include "steps/findings.hpp"

namespace cloudsieve {

/// What a step needs of the rest of a cloud to run on one slice of it.
struct Settled {
  /// By Side, the value that a percentile or a deviation comes to. NaN lets nothing pass.
  std::array<std::optional<Number>, 2> bounds;
  /// What its search would write, for the points of the slice that reach it.
  std::vector<Column> searched;
  Findings findings;
};

}  // namespace cloudsieve

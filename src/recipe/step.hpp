#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "recipe/number.hpp"

namespace cloudsieve {

/// One end of a range.
struct Bound {
  enum class Kind : std::uint8_t {
    open,
    value,
    percentile,  ///< `number` is from 0 to 100.
    deviations,  ///< The mean plus `number` standard deviations.
  };
  Kind kind = Kind::open;
  Number number = 0;

  /// Whether it depends on the points that reach its step.
  [[nodiscard]] bool is_computed() const { return kind == Kind::percentile || kind == Kind::deviations; }
  bool operator==(const Bound&) const = default;
};

/// Reads "", "12.5", "p95" or "mean+2sd", or throws a UsageError.
Bound parse_bound(std::string_view text);
std::string to_text(const Bound& bound);

struct RangeStep {
  std::string field;
  Bound low;
  Bound high;

  bool operator==(const RangeStep&) const = default;
};

using Action = std::variant<RangeStep>;

/// Plain data: what to do to the survivors of the step before.
struct Step {
  Action action;

  bool operator==(const Step&) const = default;
};

/// A row of the one table behind the flags and the panel.
struct StepKind {
  std::string_view name;  ///< The flag, without its dashes.
  std::string_view argument;
  std::string_view help;
  Action (*parse)(std::string_view argument);
};

std::span<const StepKind> step_kinds();

/// Reads the argument of the flag `name`, or throws a UsageError that quotes it.
Step parse_step(std::string_view name, std::string_view argument);

/// As on the command line, without the dashes: "range z:430.25:450.01".
std::string to_text(const Step& step);

}  // namespace cloudsieve

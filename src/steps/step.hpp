#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/expression.hpp"
#include "core/matrix.hpp"
#include "core/number.hpp"

namespace cloudsieve {

inline constexpr std::size_t max_steps = 256;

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

struct ClassStep {
  std::vector<Number> classes;

  bool operator==(const ClassStep&) const = default;
};

struct CropStep {
  std::array<Number, 3> min;
  std::array<Number, 3> max;

  bool operator==(const CropStep&) const = default;
};

/// Also what a rotated box or a slab comes to.
struct WhereStep {
  std::string text;
  std::vector<Term> terms;
  std::vector<Band> bands;  ///< If there are any, the terms hold where all these do, but for rounding.

  bool operator==(const WhereStep&) const = default;
};

struct LassoStep {
  std::vector<std::array<double, 2>> corners;
  /// The polygon lies in the plane of (row 0 / row 2, row 1 / row 2). Points where row 2 is not positive are outside.
  Matrix view;

  bool operator==(const LassoStep&) const = default;
};

struct VoxelStep {
  double size;
  bool centroid;

  bool operator==(const VoxelStep&) const = default;
};

struct SorStep {
  int neighbours;
  double deviations;

  bool operator==(const SorStep&) const = default;
};

struct RadiusStep {
  double radius;
  Number neighbours;

  bool operator==(const RadiusStep&) const = default;
};

struct HagStep {
  bool operator==(const HagStep&) const = default;
};

struct TransformStep {
  Matrix matrix;

  bool operator==(const TransformStep&) const = default;
};

using Action = std::variant<RangeStep, ClassStep, CropStep, WhereStep, LassoStep, VoxelStep, SorStep, RadiusStep,
                            HagStep, TransformStep>;

/// A row of the one table behind the flags, the recipe and the panel.
struct StepKind {
  std::string_view name;      ///< The flag without its dashes, and the key in a recipe.
  std::string_view argument;  ///< Its form; empty if there is none.
  std::string_view title;
  std::string_view help;
  Action (*parse)(std::string_view argument);
};

std::span<const StepKind> step_kinds();

/// Plain data: what to do to the survivors of the step before. Only parse_step makes one, so the argument and the
/// action always agree.
struct Step {
  const StepKind* kind;
  std::string argument;
  Action action;
  bool inverted = false;
  bool enabled = true;
  bool shows_rejected = false;  ///< Draws the points that it drops in red. It has no part in what is kept.

  bool operator==(const Step&) const = default;
};

/// Reads the argument of the flag `name`, or throws a UsageError that quotes it.
Step parse_step(std::string_view name, std::string_view argument);
Step range_step(const RangeStep& range);
/// The same step, with the same switches, but another argument.
Step with_argument(const Step& step, std::string_view argument);

/// As on the command line, without the dashes: "range z:430.25:450.01", or "class 2 invert".
std::string to_text(const Step& step);

bool same_effect(const Step& a, const Step& b);

bool looks_at_neighbours(const Action& action);

/// Whether it treats each point alike whatever the other points are, so that a file can go through it in slices.
bool is_pointwise(const Step& step);

}  // namespace cloudsieve

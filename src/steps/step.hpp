#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/bounds.hpp"
#include "core/label.hpp"
#include "steps/parameter.hpp"

namespace cloudsieve {

inline constexpr std::size_t max_steps = 256;

struct Incoming;
struct Plan;
struct Settled;
struct Step;

/// Which other points decide what becomes of a point, and so how little of a cloud the step can work on.
struct Reach {
  enum class Kind : std::uint8_t {
    point,
    radius,      ///< Those within it, of the reference too.
    neighbours,  ///< So many of the nearest others.
    nearest,     ///< The nearest of the reference; or without one, the nearest in x and y of those that it flags.
    /// Those that chains of links up to the radius lead to. Its search writes and leaves what Clusters::find() does.
    links,
    cloud,
  };

  Kind kind;
  double size = 0;  ///< The radius, or the number of neighbours.
};

inline Reach only_the_point(const Step& /*step*/) { return {Reach::Kind::point}; }
inline Reach the_nearest(const Step& /*step*/) { return {Reach::Kind::nearest}; }
inline Reach the_whole_cloud(const Step& /*step*/) { return {Reach::Kind::cloud}; }

/// A row of the one table behind the flags, the recipe, the cards and the libraries. Each has a file in kinds/. The two
/// functions are references, so that a row without them does not compile.
struct StepKind {
  std::string_view name;  ///< The flag without its dashes, and the key in a recipe.
  std::string_view form;  ///< Of its argument; empty if there is none.
  std::string_view title;
  std::string_view help;
  std::span<const Parameter> parameters;
  char separator = ':';
  /// Whether the argument is "auto" or a list of NAME=VALUE. Those left out take their initial values, if they have
  /// any.
  bool is_named = false;
  /// Of its work. A threshold at a percentile or a deviation needs the whole cloud whatever this says.
  Reach (&reach)(const Step& step);
  /// What it does to points with these fields. Throws an Error if it cannot take them.
  Plan (&plan)(const Step& step, const Incoming& incoming);

  /// Throws a UsageError for values that are each well formed, but mean nothing.
  void (*check)(const Step& step) = nullptr;
  /// The argument of a new card over points in this box, where the parameters' own would not do.
  std::string (*suggest)(const Bounds& bounds) = nullptr;
  /// A field that it makes only to be thresholded, so that a new card brings a second for that.
  std::string_view leads_to;
  /// The class that its card first offers for the points that it keeps. With none, it offers noise for the others.
  std::optional<std::uint8_t> kept_class;
  /// A box outside which it keeps nothing, so that an indexed file need not be read there.
  Bounds (*confines)(const Step& step) = nullptr;
};

std::span<const StepKind* const> step_kinds();
/// Throws a UsageError if there is none.
const StepKind& step_kind(std::string_view name);

/// Plain data: what to do to the survivors of the step before. Only parse_step makes one, so the argument and the
/// values always agree.
struct Step {
  const StepKind* kind;
  std::string argument;
  std::vector<Value> values;  ///< One for each parameter.
  bool inverted = false;
  bool enabled = true;
  bool shows_rejected = false;  ///< Draws the points that it drops in red. It has no part in what is kept.
  Labels labels;
  /// Set only for a run on a slice, by one that has seen the whole cloud.
  std::shared_ptr<const Settled> settled;

  [[nodiscard]] bool has(std::size_t parameter) const { return values[parameter].index() != 0; }
  template <class T>
  [[nodiscard]] const T& get(std::size_t parameter) const {
    return std::get<T>(values[parameter]);
  }
  [[nodiscard]] double number(std::size_t parameter) const { return static_cast<double>(get<Number>(parameter)); }
  [[nodiscard]] std::vector<double> numbers(std::size_t parameter) const;

  bool operator==(const Step&) const = default;
};

/// Reads the argument of the flag `name`, or throws a UsageError that quotes it.
Step parse_step(std::string_view name, std::string_view argument);
Step parse_step(const StepKind& kind, std::string_view argument);

/// The text of each parameter, as it was typed, and the argument that has these.
std::vector<std::string> texts_of(const Step& step);
std::string argument_of(const StepKind& kind, std::span<const std::string> texts);
/// The argument that the parameters' initial values make.
std::string example_of(const StepKind& kind);

/// The same step, with the same switches, but another argument.
Step with_argument(const Step& step, std::string_view argument);

/// As on the command line, without the dashes: "range z:430.25:450.01", or "class 2 invert label-kept 1".
std::string to_text(const Step& step);

bool same_effect(const Step& a, const Step& b);
/// Whether they differ at most in a threshold.
bool same_work(const Step& a, const Step& b);

struct Threshold {
  std::string field;
  Bound low;
  Bound high;

  bool operator==(const Threshold&) const = default;
};

/// Where the step's live parameters put the ends of its threshold. It has a field if a parameter names one.
Threshold threshold_of(const Step& step);
Step range_step(const Threshold& threshold);

/// The parameter that moves this end of the threshold, if one does.
std::optional<std::size_t> parameter_moving(const StepKind& kind, Side side);
inline bool has_threshold(const StepKind& kind) {
  return parameter_moving(kind, Side::low) || parameter_moving(kind, Side::high);
}

/// Of the work and the threshold together.
Reach reach_of(const Step& step);
/// Whether it treats each point alike whatever the other points are, so that a file can go through it in slices.
inline bool is_pointwise(const Step& step) { return reach_of(step).kind == Reach::Kind::point; }

}  // namespace cloudsieve

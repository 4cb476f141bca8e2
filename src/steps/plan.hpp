#pragma once

// How a step runs. It says what it reads and writes, and is handed just those; the pipeline owns all the memory.

#include <functional>

#include "compute/deriving.hpp"
#include "compute/masking.hpp"
#include "compute/streamed_statistics.hpp"
#include "core/coordinate_system.hpp"
#include "core/error.hpp"
#include "core/progress.hpp"
#include "steps/findings.hpp"
#include "steps/step.hpp"

namespace cloudsieve {

class PointSet;

/// What is known, before any work, of the points that reach a step.
struct Incoming {
  std::string name;           ///< Of the cloud.
  std::vector<Field> fields;  ///< x, y and z come first.
  CoordinateSystem crs;
  bool has_reference = false;  ///< Whether a step before has named one.

  /// Throws an Error that names the cloud and the nearest field.
  [[nodiscard]] const Field& require(std::string_view field) const {
    return fields[require_field(fields, field, name)];
  }
};

/// The cloud's own columns, for work that fits in a frame. It queues its work, and neither waits nor allocates.
struct Columns {
  Device& device;
  Deriving& deriving;
  PositionView position;           ///< As it reaches the step.
  std::vector<ColumnView> reads;   ///< As the plan lists them.
  std::vector<ColumnView> writes;  ///< Likewise.
  MaskView live;                   ///< What is written must be whole for these,
  MaskView reaching;               ///< and these, with Plan::follows_mask, are the ones that reach the step.
  std::uint64_t* faults;           ///< Zero, in device memory. See Plan::fault.
  const Findings& found;           ///< By the plan's search.
};

/// The reference, in the frame of the points that are compared with it, and in a system that agrees with theirs.
struct Compared {
  PointSet& points;  ///< It may be empty. Its index serves every step that compares with it.
  const CoordinateSystem& crs;
  const std::string& name;
};

/// A private copy of the points that reach the step, for long work. It may be on a thread and a device of its own.
struct Search {
  Device& device;
  PointSet& points;
  /// In device memory, with a value of the field's type for each point of the set.
  std::vector<const std::byte*> reads;
  std::vector<std::byte*> writes;
  const std::uint32_t* file_order = nullptr;  ///< See Plan::needs_file_order.
  std::uint32_t cap = ~0U;                    ///< Where a count may stop. See Plan::enough.
  Progress progress;
  const Compared* reference = nullptr;  ///< See Plan::compares.
  /// If set, it may be told the matrix that a search for one has got to.
  std::function<void(const Matrix&)> show_pose;

  template <class T>
  [[nodiscard]] T* written(std::size_t field) const {
    return reinterpret_cast<T*>(writes[field]);
  }
};

/// For Plan::reads: each point's place in its file. No field has this name.
inline constexpr std::string_view place_in_file;

/// A step, fitted to what reaches it. A plan with nothing in it keeps every point.
struct Plan {
  std::vector<std::string> reads;
  /// Each replaces a field of the same name. One with no name is the step's own. A point that gets no finite x, y and z
  /// is dropped.
  std::vector<Field> writes;

  /// Either of these fills the written columns. derive() runs in the frame, when what it reads has changed. search()
  /// runs once, in the background; points that do not reach it get NaN or 0, and stay where they are.
  std::function<void(const Columns&)> derive;
  std::function<Findings(const Search&)> search;
  /// With both, search() fills so many of the columns, and derive() the rest: after it, and when a threshold moves.
  std::size_t searched = ~std::size_t{0};
  /// If not empty, the numbers that search() depends on, of which a threshold may be one. While they are dragged, the
  /// last result stands in, and the search follows in the background.
  std::vector<double> searched_with;
  /// Makes of the search's findings those that depend on the threshold. It may be called in every frame.
  std::function<Findings(const Findings& found)> report;
  /// The findings of a search that was done in tiles, from all that it wrote. It is given the reference's name.
  std::function<Findings(const Scan& searched, const std::string& reference)> sum_up;
  /// Whether only the points that reach the step are written. That is so anyway if it reaches beyond the point.
  bool follows_mask = false;
  /// If set, search() gets for the first field read only a byte: whether its key is among these.
  std::optional<KeyRange> flagged_keys;
  /// Whether search() gets each point's place in the file, to break ties. It is null if the set is in that order.
  bool needs_file_order = false;
  std::string fault;  ///< What is wrong if derive() counts any faults.

  /// What a point must pass to be kept, besides the threshold.
  std::function<PointTest(const Columns&)> test;
  /// The field, read or written, that the card shows a histogram of and the live parameters are a threshold on.
  std::string slider;
  /// Where the histogram ends. A score's tail is long, and would squeeze the part that matters into a few pixels.
  Bound slider_end;
  /// If not 0, the slider's field is a count, and the threshold tells none apart from this one up. Until something else
  /// reads the field, search() is then given a cap somewhat above it.
  std::uint64_t enough = 0;

  /// If there are any, what the test and the threshold select is labelled, and nothing is dropped. A kind that gives
  /// its own has a slider of float32, and a point whose value there is NaN takes no part. plan_of() adds the step's.
  Labels labels;
  bool spares_unscored = false;  ///< Set by plan_of(), where the kind gave labels.
  std::optional<Field> classes;  ///< Likewise: the field that the labels change, or make.

  Matrix moves = identity;              ///< What it does to positions, as Table::moved says it.
  std::optional<CoordinateSystem> crs;  ///< The system that the points are in afterwards, if it is another.
  double spacing = 0;                   ///< How far apart it leaves the points, at least, for drawing them.
  Findings findings;                    ///< Those that take no search.

  std::string against;       ///< If not empty, it names the reference for the steps after it.
  bool compares = false;     ///< Whether search() needs that reference.
  bool brings_back = false;  ///< Whether its test starts from all the visible points, and not from those that reach it.

  [[nodiscard]] std::size_t searched_count() const { return search ? std::min(searched, writes.size()) : 0; }
};

/// The step with a value for each named parameter that was left out and has a default, in the units of `crs`.
Step with_defaults(const Step& step, const CoordinateSystem& crs);
/// A length in metres, as a parameter's default is, in the units of `crs`.
double in_units_of(const CoordinateSystem& crs, const Parameter& parameter, double metres);

/// The plan of a step that is switched on, and otherwise an empty one.
Plan plan_of(const Step& step, const Incoming& incoming);

struct Planned {
  Step step;  ///< With its defaults.
  Incoming incoming;
  Plan plan;
};

/// Each step's plan for a cloud with these fields, and what there is after the last. Throws as plan_of() does.
std::pair<std::vector<Planned>, Incoming> plan_all(const Table& model, std::span<const Step> steps);

/// Whether what a search found for `before` serves `after`, whose plan this is, or can stand in for it.
inline bool can_follow(const Step& before, const Step& after, const Plan& plan) {
  return plan.searched_with.empty() ? same_work(before, after) : before.kind == after.kind;
}

/// x, y and z as doubles, for Plan::writes.
std::vector<Field> moved_position();

}  // namespace cloudsieve

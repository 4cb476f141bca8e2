#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "pipeline/classes.hpp"
#include "pipeline/resident_cloud.hpp"
#include "steps/plan.hpp"

namespace cloudsieve {

class SearchJob;

/// What a step leaves in device memory for the panel.
struct StepResult {
  std::uint64_t kept;
  std::uint64_t selected;  ///< Of a step that labels: those that it would keep.
  std::uint64_t faults;    ///< Only of a plan that can have any.
  KeyRange passing;        ///< The keys that its threshold lets through, with computed bounds resolved.
  KeyRange extent;         ///< Of the slider's field, less a score's tail. The histograms span it.
  Spread spread;           ///< Of the points that reach the step, if a bound needs it.
  Histogram incoming;      ///< Of the points that reach the step.
  Histogram surviving;     ///< Of those that pass every step, or that a step that labels selects.
  /// Of a step that labels points which have classes already: those that reach it and those that it selects, by class.
  KeyRange class_extent;
  Histogram incoming_classes;
  Histogram selected_classes;
};

/// A step's plan, bound to a cloud: its mask, and the columns that it writes. Those are whole for every live point, so
/// an edit before or after leaves them usable. What queues work is called within a Mapping.
class Stage {
 public:
  /// Throws if the step does not fit the schema. `old` stood in this place before, and lends its memory; if the same
  /// points reach both, it lends what it has worked out too. It is left as it was.
  Stage(ResidentCloud& cloud, Schema input, const Step& step, const Stage* old, bool same_points);

  /// With the defaults of its named parameters.
  [[nodiscard]] const Step& step() const { return step_; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const Schema& output() const { return output_; }
  [[nodiscard]] Mask& mask() const { return *mask_; }
  /// The points that pass its test. Those are the mask's, unless it labels.
  [[nodiscard]] Mask& selection() const { return selection_ ? *selection_ : *mask_; }
  /// Whether it keeps every point that reaches it, whatever they are.
  [[nodiscard]] bool drops_nothing() const;
  /// The column of the plan's slider, or null.
  [[nodiscard]] const ColumnPtr& slider() const { return slider_; }
  /// The keys that the slider's histograms span, if not those that the plan gives them. The end bins take the rest.
  [[nodiscard]] const std::optional<KeyRange>& zoom() const { return zoom_; }
  void set_zoom(std::optional<KeyRange> keys);
  /// The column of classes that its labels change, or null.
  [[nodiscard]] const ColumnPtr& classes_before() const { return classes_before_; }
  /// The plan's, and its search's once that is done.
  [[nodiscard]] Findings findings() const;

  [[nodiscard]] const std::vector<ColumnPtr>& reads() const { return reads_; }
  /// Where the slider's count stopped, if it did for any point. See Plan::enough.
  [[nodiscard]] std::optional<std::uint32_t> cap() const { return known_.cap; }
  /// From now on the count is not capped.
  void need_exact() { needs_exact_ = true; }
  [[nodiscard]] bool needs_recount() const { return known_.cap && (needs_exact_ || *known_.cap < plan_.enough); }

  /// Drops what it has worked out from the cloud's numbers.
  void forget() { known_ = {}; }

  /// Whether the written columns depend on which points reach the step.
  [[nodiscard]] bool follows_mask() const;
  /// Whether test() reads the finished mask of the step before.
  [[nodiscard]] bool needs_input_mask() const { return follows_mask() || !is_pointwise(step_) || selection_; }
  [[nodiscard]] bool needs_search() const { return plan_.search && (!is_written() || needs_recount()); }
  /// Whether its search's result only stands in. See Plan::searched_with.
  [[nodiscard]] bool is_outdated() const { return is_written() && known_.searched_with != plan_.searched_with; }
  /// What its search compares with, or null.
  [[nodiscard]] Reference* reference() const { return plan_.compares ? input_.reference.get() : nullptr; }
  [[nodiscard]] std::unique_ptr<SearchJob> make_job(std::shared_ptr<PointSet> points) const;
  void take_result(SearchJob& job);
  /// Brings Schema::moved up to date with what its own search and earlier ones have found.
  void follow_moves(const Matrix& before) {
    input_.moved = before;
    output_.moved = known_.found.moves.value_or(plan_.moves) * before;
  }

  /// Queues the step's columns and bounds, and returns the test that makes its mask.
  PointTest test(const Mask& input, StepResult* result);
  void count_histograms(const Mask& input, const Mask& final, StepResult* result);

 private:
  ColumnPtr make_column(Field field, const Stage* old);
  void add_written(Field field, const Stage* old);
  void settle_position(const Stage* old);
  [[nodiscard]] std::vector<std::uint64_t> input_stamps() const;
  [[nodiscard]] bool is_written() const { return known_.written_from == input_stamps(); }
  [[nodiscard]] std::vector<ColumnView> views_of(std::span<const ColumnPtr> columns) const;
  void add_classes(const Stage* old);
  void index_written(std::size_t first, std::size_t last);
  void derive(const Columns& columns);
  void label(const Mask& input, PointTest test, StepResult* result);
  void count_classes(const Mask& input, StepResult* result);
  Clause threshold_clause(const Mask& input, StepResult* result);

  ResidentCloud* cloud_;
  Step step_;
  Plan plan_;
  Schema input_;
  Schema output_;
  std::shared_ptr<Mask> mask_;
  std::vector<ColumnPtr> reads_;
  /// Those that the plan writes, and then any copy of the position as doubles.
  std::vector<ColumnPtr> made_;
  ColumnPtr slider_;
  std::optional<KeyRange> zoom_;
  // Of a step that labels. They are apart from the rest, so that a label starts no search.
  std::shared_ptr<Mask> selection_;
  ColumnPtr classes_before_;
  ColumnPtr classes_;
  bool needs_exact_ = false;

  struct {
    std::vector<std::uint64_t> written_from;  ///< The stamps of what the written columns were made from.
    Findings found;
    std::vector<double> searched_with;
    std::optional<std::uint32_t> cap;
    bool is_derived = false;
    std::uint64_t measured = 0;  ///< The stamp of the slider's column, when the next two were last asked for.
    bool spread = false;
    bool histogram = false;
    std::uint64_t classes_counted = 0;  ///< The stamp of the column that the incoming classes were counted in.
  } known_;
};

}  // namespace cloudsieve

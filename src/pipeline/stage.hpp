#pragma once

#include <array>
#include <memory>
#include <vector>

#include "pipeline/classes.hpp"
#include "pipeline/neighbour_job.hpp"
#include "pipeline/resident_cloud.hpp"
#include "steps/step.hpp"

namespace cloudsieve {

/// What a step leaves in device memory for the panel.
struct StepResult {
  std::uint64_t kept;
  KeyRange passing;     ///< The keys that its threshold lets through, with computed bounds resolved.
  KeyRange extent;      ///< Of the threshold's field, less a score's tail. The histograms span it.
  Spread spread;        ///< Of the points that reach the step, if a bound needs it.
  Histogram incoming;   ///< Of the points that reach the step.
  Histogram surviving;  ///< Of those that pass every step.
};

/// A step bound to a cloud: its mask, and the columns that it makes. Those are whole for every live point, so an edit
/// before or after leaves them usable. What queues work is called within a Mapping.
class Stage {
 public:
  /// Throws if the step does not fit the schema. `old` stood in this place before, and lends its memory; if the same
  /// points reach both, it lends what it has worked out too. It is left as it was.
  Stage(ResidentCloud& cloud, Schema input, Step step, const Stage* old, bool same_points);

  [[nodiscard]] const Schema& output() const { return output_; }
  [[nodiscard]] Mask& mask() const { return *mask_; }
  /// The column that its slider moves on or its classes are of, or null.
  [[nodiscard]] const ColumnPtr& threshold() const { return threshold_; }

  /// Drops what it has worked out from the cloud's numbers.
  void forget() { known_ = {}; }

  /// Whether test() reads the finished mask of the step before.
  [[nodiscard]] bool needs_input_mask() const { return !is_pointwise(step_); }
  [[nodiscard]] bool needs_job() const { return step_.enabled && looks_at_neighbours(step_.action) && !known_.score; }
  [[nodiscard]] std::unique_ptr<NeighbourJob> make_job(const Mask& input) const;
  void take_result(const NeighbourJob& job);

  /// Queues the step's columns and bounds, and returns the test that makes its mask.
  PointTest test(const Mask& input, StepResult* result);
  void count_histograms(const Mask& input, const Mask& final, StepResult* result);

 private:
  ColumnPtr make_column(Field field, const Stage* old);
  void make_position(const Stage* old);
  void make_normals(const Stage* old);
  void move_points(const Matrix& matrix);
  void index(const ColumnPtr& column) const;
  Clause threshold_clause(const Mask& input, StepResult* result);

  ResidentCloud* cloud_;
  Step step_;
  Schema input_;
  Schema output_;
  std::shared_ptr<Mask> mask_;
  std::vector<ColumnPtr> made_;  ///< A job's score comes first.
  ColumnPtr threshold_;
  Bound low_;
  Bound high_;
  std::vector<std::size_t> normals_;  ///< Their places in the schema, if it turns them.

  struct {
    bool score = false;
    bool spread = false;
    bool histogram = false;
  } known_;
  /// What the moved columns were last made from.
  std::pair<Matrix, std::uint64_t> moved_from_{};
};

}  // namespace cloudsieve

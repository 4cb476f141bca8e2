#pragma once

#include <array>
#include <optional>
#include <vector>

#include "recipe/step.hpp"
#include "scene/cloud.hpp"

namespace cloudsieve {

/// What a step leaves in device memory for the panel.
struct StepResult {
  std::uint64_t kept;
  KeyRange passing;  ///< The keys that its threshold lets through, with computed bounds resolved.
  KeyRange extent;   ///< Of the threshold's field, over the live points. The histograms span it.
  std::array<std::uint32_t, histogram_bins> incoming;   ///< Of the points that reach the step.
  std::array<std::uint32_t, histogram_bins> surviving;  ///< Of those that pass every step.
};

/// The steps over a cloud, each with its own mask, so that an edit recomputes only from that step on.
class Stack {
 public:
  explicit Stack(Cloud& cloud) : cloud_(cloud) {}

  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
  /// Returns whether they differ. Steps that do not fit the cloud throw, and change nothing.
  bool set_steps(std::vector<Step> steps);
  /// Makes the next run() start from the first step.
  void invalidate();

  /// The columns and the points after the last step.
  [[nodiscard]] const Schema& schema() const { return cloud_.schema(); }
  [[nodiscard]] Mask& mask() { return mask_before(stages_.size()); }
  /// The field that a step's slider moves on.
  [[nodiscard]] const Field& threshold_field(std::size_t step) const { return stages_[step].column->field(); }

  /// Queues the stale steps. `results` is device memory with room for every step, and keeps its contents between runs.
  void run(StepResult* results, bool with_histograms);

 private:
  struct Stage {
    ColumnPtr column;
    std::shared_ptr<Mask> mask;
    bool has_incoming_histogram = false;
  };

  Mask& mask_before(std::size_t step) { return step == 0 ? cloud_.live() : *stages_[step - 1].mask; }
  PointTest threshold(std::size_t step, const RangeStep& range, StepResult* result);
  void count_histograms(StepResult* results);

  Cloud& cloud_;
  std::vector<Step> steps_;
  std::vector<Stage> stages_;
  std::size_t first_stale_ = 0;
};

}  // namespace cloudsieve

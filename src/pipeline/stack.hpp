#pragma once

#include <exception>
#include <optional>
#include <vector>

#include "pipeline/stage.hpp"

namespace cloudsieve {

/// The steps over a cloud, each with its own mask, so that an edit recomputes only from that step on.
class Stack {
 public:
  explicit Stack(ResidentCloud& cloud);
  ~Stack();
  Stack(const Stack&) = delete;
  Stack& operator=(const Stack&) = delete;

  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
  [[nodiscard]] const std::vector<Stage>& stages() const { return stages_; }
  /// Returns whether they differ. Steps that do not fit the cloud, or its memory, throw and change nothing.
  bool set_steps(std::vector<Step> steps);
  /// Takes the steps for the schema that `rearrange` gives the cloud. If either throws, nothing has changed.
  void start_over(std::vector<Step> steps, const Schema& schema, const std::function<void()>& rearrange);
  /// Leaves these of the cloud's parts out before the first step. The cloud must be in spatial order.
  void hide(std::vector<std::size_t> parts);
  [[nodiscard]] const std::vector<std::size_t>& hidden() const { return hidden_; }
  /// The cloud's numbers are new, so no step's result stands. It allocates nothing.
  void points_changed();
  /// Redoes the steps whose reference's text now stands for another. Returns whether there are any.
  bool follow_references();
  /// From now on run() does not wait for searches, but stops before the first that is not done.
  void work_in_background() { in_background_ = true; }
  [[nodiscard]] bool works_in_background() const { return in_background_; }

  /// Something besides a threshold reads these columns, so none may be a capped count. Returns whether one is.
  bool need_exact(std::span<const ColumnPtr> columns);

  void zoom_histogram(std::size_t step, std::optional<KeyRange> keys) { stages_.at(step).set_zoom(keys); }

  /// Queues the stale steps. `results` is device memory with room for every step, and keeps its contents between runs.
  void run(StepResult* results, bool with_histograms);

  /// How many steps the last run() got through, and the columns and the points after those.
  [[nodiscard]] std::size_t done() const { return done_; }
  [[nodiscard]] const Schema& schema() const { return schema_before(done_); }
  [[nodiscard]] Mask& mask() { return mask_before(done_); }
  /// The points that reach the first step, after run().
  [[nodiscard]] Mask& visible() { return mask_before(0); }
  /// The points dropped by the steps that show them, or null if there is no such step.
  [[nodiscard]] Mask* rejected() { return shows_rejected_ ? &*rejected_ : nullptr; }
  /// The columns that there will be once all are done.
  [[nodiscard]] const Schema& final_schema() const { return schema_before(stages_.size()); }
  /// The field of a step's slider; one with no name if it has none.
  [[nodiscard]] Field threshold_field(std::size_t step) const;
  /// Those of every step's findings, each once.
  [[nodiscard]] std::vector<std::string> warnings() const;

  /// How far the background work is, if there is any.
  [[nodiscard]] std::optional<double> progress() const;
  /// What the search under way has last given to Search::show_pose.
  [[nodiscard]] std::optional<Matrix> pose_so_far() const;
  /// Whether run() would now get further; with `wait`, it waits until that is so. If the background work failed, this
  /// switches its step off and throws.
  bool poll(bool wait = false);
  /// Waits until run() would get further, and tells `progress` how far the work is meanwhile.
  void wait(const Progress& progress) const;
  /// The later steps go off too, since they may need its fields.
  void switch_off_from(std::size_t step);

 private:
  /// The points that a search was last given, for the next one.
  struct Searched {
    std::shared_ptr<PointSet> points;
    std::size_t step;     ///< They are those that reach this step.
    std::uint64_t stamp;  ///< Of their position.
  };

  [[nodiscard]] const Schema& schema_before(std::size_t step) const {
    return step == 0 ? cloud_.schema() : stages_[step - 1].output();
  }
  Mask& mask_before(std::size_t step) {
    return step > 0 ? stages_[step - 1].mask() : visible_ ? *visible_ : cloud_.live();
  }
  void restage(std::vector<Step> steps, std::size_t first_changed, bool same_points);
  void make_room_for_rejected(std::span<const Step> steps);
  void leave_out_hidden();
  void gather_rejected();
  std::shared_ptr<PointSet> points_for(std::size_t step);
  bool finish_search(std::size_t step);
  void abandon_job();

  ResidentCloud& cloud_;
  std::vector<Step> steps_;
  std::vector<Stage> stages_;
  std::size_t first_stale_ = 0;
  std::size_t done_ = 0;
  std::vector<std::size_t> hidden_;
  std::optional<Mask> visible_;  ///< While any part is hidden.
  bool visible_is_stale_ = false;
  std::optional<Mask> rejected_;
  bool shows_rejected_ = false;

  bool in_background_ = false;
  std::optional<Searched> searched_;
  /// At most one job exists, so that a moving slider cannot pile them up. An abandoned one has no step.
  std::unique_ptr<SearchJob> job_;
  std::optional<std::size_t> job_step_;
  std::exception_ptr failure_;          ///< Of the job's start.
  std::shared_ptr<Reference> awaited_;  ///< What the last run() stopped for, since it was not ready.
};

}  // namespace cloudsieve

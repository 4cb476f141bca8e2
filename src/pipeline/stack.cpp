#include "pipeline/stack.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace cloudsieve {

bool Stack::set_steps(std::vector<Step> steps) {
  if (steps == steps_) return false;
  if (steps.size() > max_steps) throw UsageError("there may be at most {} steps", max_steps);
  const std::size_t first_changed = std::ranges::mismatch(steps, steps_, same_effect).in1 - steps.begin();
  restage(std::move(steps), first_changed, true);
  return true;
}

void Stack::hide(std::vector<std::size_t> parts) {
  if (parts == hidden_) return;
  std::optional<Mask> visible;
  if (!parts.empty()) {
    Engine& engine = cloud_.engine();
    const Mapping mapping(*engine.device);
    visible.emplace(*engine.device, cloud_.layout());
    const ColumnView index = cloud_.source_index();
    engine.statistics->index_blocks(index, cloud_.live().view());
    PointTest test{.any_clause = true, .inverted = true, .output = visible->overwrite()};
    for (const std::size_t hidden : parts) {
      const Part& part = cloud_.header().parts.at(hidden);
      if (part.size > 0) test.clauses.push_back({index, {part.first, part.first + part.size - 1}});
    }
    engine.masking->filter(cloud_.live().view(), {&test, 1});
  }
  restage(steps_, 0, false);
  visible_ = std::move(visible);
  hidden_ = std::move(parts);
}

void Stack::restage(std::vector<Step> steps, std::size_t first_changed, bool same_points) {
  if (!rejected_ && std::ranges::any_of(steps, &Step::shows_rejected))
    rejected_.emplace(*cloud_.engine().device, cloud_.layout());
  std::vector<Stage> stages(stages_.begin(), stages_.begin() + static_cast<std::ptrdiff_t>(first_changed));
  for (std::size_t i = first_changed; i < steps.size(); ++i) {
    stages.emplace_back(cloud_, i == 0 ? cloud_.schema() : stages.back().output(), steps[i],
                        i < stages_.size() ? &stages_[i] : nullptr, same_points && i == first_changed);
  }
  if (job_step_ && *job_step_ >= first_changed) {
    const std::size_t step = *job_step_;
    const bool still_wanted = same_points && step == first_changed && step < steps.size() && steps[step].enabled &&
                              same_job(steps[step].action, steps_[step].action);
    if (!still_wanted) abandon_job();
  }
  steps_ = std::move(steps);
  stages_ = std::move(stages);
  first_stale_ = std::min(first_stale_, first_changed);
  done_ = std::min(done_, steps_.size());
}

void Stack::points_changed() {
  abandon_job();
  for (Stage& stage : stages_) stage.forget();
  // The cloud's layout may have grown, which it does only while there are no steps.
  if (stages_.empty()) rejected_.reset();
  shows_rejected_ = false;
  first_stale_ = 0;
}

void Stack::abandon_job() {
  if (job_) job_->cancel();
  job_step_.reset();
  failure_ = nullptr;
}

Field Stack::threshold_field(std::size_t step) const {
  return stages_[step].threshold() ? stages_[step].threshold()->field() : Field{};
}

bool Stack::finish_job(std::size_t step) {
  Stage& stage = stages_[step];
  if (!in_background_) {
    const auto job = stage.make_job(mask_before(step));
    job->run();
    stage.take_result(*job);
    return true;
  }
  // poll() takes the result, or clears away an abandoned job, and then this is called again.
  if (job_ || failure_) return false;
  job_step_ = step;
  try {
    job_ = stage.make_job(mask_before(step));
    job_->start();
  } catch (const Error&) {
    failure_ = std::current_exception();
  }
  return false;
}

std::optional<double> Stack::progress() const {
  if (!job_ && !failure_) return std::nullopt;
  return job_ && job_step_ ? job_->progress() : 0;
}

bool Stack::poll(bool wait) {
  if (!failure_ && (!job_ || (job_->is_running() && !wait))) return false;
  const auto job = std::move(job_);
  const auto step = std::exchange(job_step_, std::nullopt);
  if (!step) return true;
  try {
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    job->join();
    const Mapping mapping(*cloud_.engine().device);
    stages_[*step].take_result(*job);
  } catch (const Error&) {
    // The later steps go off too, since they may need its fields.
    std::vector<Step> steps = steps_;
    for (std::size_t i = *step; i < steps.size(); ++i) steps[i].enabled = false;
    set_steps(std::move(steps));
    throw;
  }
  return true;
}

void Stack::run(StepResult* results, bool with_histograms) {
  Masking& masking = *cloud_.engine().masking;
  // Neighbouring tests share one pass, until a step needs the finished mask of the one before.
  std::vector<PointTest> pass;
  std::size_t next = first_stale_;
  const auto finish_pass = [&] {
    masking.filter(mask_before(next - pass.size()).view(), pass);
    pass.clear();
    for (; first_stale_ < next; ++first_stale_)
      masking.count(stages_[first_stale_].mask().view(), &results[first_stale_].kept);
  };
  for (; next < stages_.size(); ++next) {
    if (stages_[next].needs_input_mask()) finish_pass();
    if (stages_[next].needs_job() && !finish_job(next)) break;
    pass.push_back(stages_[next].test(mask_before(next), &results[next]));
  }
  finish_pass();
  done_ = next;
  for (std::size_t i = 0; i < done_ && with_histograms; ++i)
    stages_[i].count_histograms(mask_before(i), mask(), &results[i]);
  gather_rejected();
}

void Stack::gather_rejected() {
  shows_rejected_ = false;
  for (std::size_t i = 0; i < done_; ++i) {
    if (!steps_[i].shows_rejected || !steps_[i].enabled) continue;
    if (!std::exchange(shows_rejected_, true)) rejected_->clear(*cloud_.engine().device);
    cloud_.engine().masking->add_dropped(mask_before(i).view(), stages_[i].mask().view(), rejected_->overwrite());
  }
}

}  // namespace cloudsieve

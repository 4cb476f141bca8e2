#include "pipeline/stack.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "pipeline/reference.hpp"
#include "pipeline/search_job.hpp"

namespace cloudsieve {
namespace {

/// A set of up to so many points keeps its index while its step may be edited. A larger one gives its memory back.
constexpr std::uint32_t max_idle_set_points = 20'000'000;

}  // namespace

Stack::Stack(ResidentCloud& cloud) : cloud_(cloud) {}
Stack::~Stack() = default;

bool Stack::set_steps(std::vector<Step> steps) {
  if (steps == steps_) return false;
  if (steps.size() > max_steps) throw UsageError("there may be at most {} steps", max_steps);
  const std::size_t first_changed = std::ranges::mismatch(steps, steps_, same_effect).in1 - steps.begin();
  restage(std::move(steps), first_changed, true);
  return true;
}

bool Stack::follow_references() {
  const auto stale = std::ranges::find_if(stages_, [&](const Stage& stage) {
    return !stage.plan().against.empty() && stage.output().reference != cloud_.references()->find(stage.plan().against);
  });
  if (stale == stages_.end()) return false;
  restage(steps_, stale - stages_.begin(), true);
  return true;
}

void Stack::start_over(std::vector<Step> steps, const Schema& schema, const std::function<void()>& rearrange) {
  make_room_for_rejected(steps);
  std::vector<Stage> stages;
  stages.reserve(steps.size());
  for (const Step& step : steps)
    stages.emplace_back(cloud_, stages.empty() ? schema : stages.back().output(), step, nullptr, false);
  rearrange();
  steps_ = std::move(steps);
  stages_ = std::move(stages);
  done_ = 0;
  points_changed();
}

void Stack::hide(std::vector<std::size_t> parts) {
  if (parts == hidden_) return;
  for (const std::size_t part : parts) {
    if (part >= cloud_.header().parts.size()) throw Error("{} has no file {} to hide", cloud_.header().name, part + 1);
  }
  std::optional<Mask> visible;
  if (!parts.empty()) visible.emplace(*cloud_.engine().device, cloud_.layout());
  restage(steps_, 0, false);
  visible_ = std::move(visible);
  visible_is_stale_ = true;
  hidden_ = std::move(parts);
}

void Stack::leave_out_hidden() {
  const ColumnView index = cloud_.source_index();
  cloud_.engine().statistics->index_blocks(index, cloud_.live().view());
  PointTest test{.any_clause = true, .inverted = true, .output = visible_->overwrite()};
  for (const std::size_t hidden : hidden_) {
    const Part& part = cloud_.header().parts[hidden];
    if (part.size > 0) test.clauses.push_back({index, {part.first, part.first + part.size - 1}});
  }
  cloud_.engine().masking->filter(cloud_.live().view(), {&test, 1});
  visible_is_stale_ = false;
}

void Stack::make_room_for_rejected(std::span<const Step> steps) {
  if (!rejected_ && std::ranges::any_of(steps, &Step::shows_rejected))
    rejected_.emplace(*cloud_.engine().device, cloud_.layout());
}

void Stack::restage(std::vector<Step> steps, std::size_t first_changed, bool same_points) {
  make_room_for_rejected(steps);
  std::vector<Stage> stages(stages_.begin(), stages_.begin() + static_cast<std::ptrdiff_t>(first_changed));
  // The same points as before reach the steps before this one.
  std::size_t first_unlike = first_changed + (same_points ? 1 : 0);
  for (std::size_t i = first_changed; i < steps.size(); ++i) {
    const Stage* old = i < stages_.size() ? &stages_[i] : nullptr;
    stages.emplace_back(cloud_, i == 0 ? cloud_.schema() : stages.back().output(), steps[i], old, i < first_unlike);
    if (i + 1 == first_unlike && old != nullptr && old->drops_nothing() && stages.back().drops_nothing())
      ++first_unlike;
  }
  const auto is_reached_alike = [&](std::size_t step) { return step < std::min(first_unlike, steps.size()); };
  if (const auto step = job_step_) {
    // What a later step reads may have changed, though the same points reach it.
    if (!is_reached_alike(*step) || *step > first_changed || !steps[*step].enabled ||
        !can_follow(steps_[*step], steps[*step], stages[*step].plan()))
      abandon_job();
  }
  if (searched_ && !is_reached_alike(searched_->step)) searched_.reset();
  steps_ = std::move(steps);
  stages_ = std::move(stages);
  first_stale_ = std::min(first_stale_, first_changed);
  done_ = std::min(done_, steps_.size());
}

void Stack::points_changed() {
  abandon_job();
  searched_.reset();
  for (Stage& stage : stages_) stage.forget();
  // The cloud's layout may have grown, which it does only while there are no steps.
  if (stages_.empty()) rejected_.reset();
  shows_rejected_ = false;
  visible_is_stale_ = true;
  first_stale_ = 0;
}

void Stack::abandon_job() {
  if (job_) job_->job().cancel();
  job_step_.reset();
  failure_ = nullptr;
}

Field Stack::threshold_field(std::size_t step) const {
  return stages_[step].slider() ? stages_[step].slider()->field() : Field{};
}

std::vector<std::string> Stack::warnings() const {
  std::vector<std::string> warnings;
  for (const Stage& stage : stages_) {
    for (std::string& warning : stage.findings().warnings) {
      if (std::ranges::count(warnings, warning) == 0) warnings.push_back(std::move(warning));
    }
  }
  return warnings;
}

std::shared_ptr<PointSet> Stack::points_for(std::size_t step) {
  const Mask& mask = stages_[step].follows_mask() ? mask_before(step) : cloud_.live();
  const std::uint64_t stamp = schema_before(step).position_stamp();
  // Until the points move, each mask lies within the one before, so two with as many points have the same ones.
  const auto count = static_cast<std::uint32_t>(cloud_.count(mask));
  if (searched_ && searched_->stamp == stamp && searched_->points->size() == count) return searched_->points;
  searched_.reset();
  auto points =
      std::make_shared<PointSet>(*cloud_.engine().device, cloud_.position(schema_before(step)), mask.view(), count);
  searched_ = {points, step, stamp};
  return points;
}

bool Stack::finish_search(std::size_t step) {
  Stage& stage = stages_[step];
  if (!in_background_) {
    const auto job = stage.make_job(points_for(step));
    job->run();
    stage.take_result(*job);
    return true;
  }
  // poll() takes the result, or clears away an abandoned job, and then this is called again.
  if (job_ || failure_) return false;
  job_step_ = step;
  try {
    if (stage.reference() != nullptr && !stage.reference()->is_ready()) {
      awaited_ = schema_before(step).reference;
      job_step_.reset();
      return false;
    }
    auto job = stage.make_job(points_for(step));
    job->start();
    job_ = std::move(job);
  } catch (const std::exception&) {
    failure_ = std::current_exception();
  }
  return false;
}

std::optional<double> Stack::progress() const {
  if (!job_ && !failure_ && !awaited_) return std::nullopt;
  return job_ && job_step_ ? job_->job().progress() : 0;
}

std::optional<Matrix> Stack::pose_so_far() const { return job_ && job_step_ ? job_->pose_so_far() : std::nullopt; }

bool Stack::poll(bool wait) {
  if (awaited_ && (wait || awaited_->is_ready())) {
    if (wait) awaited_->prepare();
    awaited_.reset();
    return true;
  }
  if (!failure_ && (!job_ || (!wait && !job_->job().is_done()))) return false;
  const auto job = std::move(job_);
  const auto step = std::exchange(job_step_, std::nullopt);
  if (!step) return true;
  try {
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    const Mapping mapping(*cloud_.engine().device);
    stages_[*step].take_result(*job);
    if (!job->searched_with().empty()) {
      // The later steps may have run on the result that stood in.
      restage(steps_, *step + 1, false);
      first_stale_ = std::min(first_stale_, *step);
    }
  } catch (const std::exception&) {
    switch_off_from(*step);
    throw;
  }
  return true;
}

void Stack::wait(const Progress& progress) const {
  if (awaited_) awaited_->wait(progress);
  while (job_ && !job_->job().is_done(std::chrono::milliseconds(10))) {
    if (progress) progress(job_->job().progress());
  }
}

void Stack::switch_off_from(std::size_t step) {
  std::vector<Step> steps = steps_;
  for (std::size_t i = step; i < steps.size(); ++i) steps[i].enabled = false;
  set_steps(std::move(steps));
}

bool Stack::need_exact(std::span<const ColumnPtr> columns) {
  bool is_stale = false;
  for (std::size_t i = 0; i < stages_.size(); ++i) {
    Stage& stage = stages_[i];
    if (stage.plan().enough == 0 || std::ranges::count(columns, stage.slider()) == 0) continue;
    stage.need_exact();
    if (!stage.needs_recount()) continue;
    first_stale_ = std::min(first_stale_, i);
    is_stale = true;
  }
  return is_stale;
}

void Stack::run(StepResult* results, bool with_histograms) {
  for (const Stage& stage : stages_) need_exact(stage.reads());
  if (visible_ && visible_is_stale_) leave_out_hidden();
  awaited_.reset();
  Masking& masking = *cloud_.engine().masking;
  // Neighbouring tests share one pass, until a step needs the finished mask of the one before.
  std::vector<PointTest> pass;
  std::size_t next = first_stale_;
  const auto finish_pass = [&] {
    const std::size_t first = next - pass.size();
    masking.filter(mask_before(!pass.empty() && stages_[first].plan().brings_back ? 0 : first).view(), pass);
    pass.clear();
    for (; first_stale_ < next; ++first_stale_)
      masking.count(stages_[first_stale_].mask().view(), &results[first_stale_].kept);
  };
  for (; next < stages_.size(); ++next) {
    if (stages_[next].needs_input_mask()) finish_pass();
    if (stages_[next].needs_search() && !finish_search(next)) break;
    if (stages_[next].is_outdated()) finish_search(next);
    stages_[next].follow_moves(schema_before(next).moved);
    pass.push_back(stages_[next].test(mask_before(next), &results[next]));
  }
  finish_pass();
  done_ = next;
  // Its search may have yet to start.
  first_stale_ = std::min<std::size_t>(next, std::ranges::find_if(stages_, &Stage::is_outdated) - stages_.begin());
  if (done_ == stages_.size() && searched_ && searched_->points->size() > max_idle_set_points) searched_.reset();
  for (const Stage& stage : stages_) {
    if (done_ == stages_.size() && !job_ && stage.reference() != nullptr) stage.reference()->rest();
  }
  for (std::size_t i = 0; i < done_ && with_histograms; ++i)
    stages_[i].count_histograms(mask_before(i), mask(), &results[i]);
  gather_rejected();
}

void Stack::gather_rejected() {
  shows_rejected_ = false;
  for (std::size_t i = 0; i < done_; ++i) {
    if (!steps_[i].shows_rejected || !steps_[i].enabled) continue;
    if (!std::exchange(shows_rejected_, true)) rejected_->clear(*cloud_.engine().device);
    cloud_.engine().masking->add_dropped(mask_before(i).view(), stages_[i].selection().view(), rejected_->overwrite());
  }
}

}  // namespace cloudsieve

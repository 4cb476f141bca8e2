#include "scene/stack.hpp"

#include <algorithm>

namespace cloudsieve {

bool Stack::set_steps(std::vector<Step> steps) {
  if (steps == steps_) return false;
  const std::size_t first_changed = std::ranges::mismatch(steps, steps_).in1 - steps.begin();
  std::vector<Stage> stages(stages_.begin(), stages_.begin() + static_cast<std::ptrdiff_t>(first_changed));
  for (std::size_t i = first_changed; i < steps.size(); ++i) {
    const Stage* old = i < stages_.size() ? &stages_[i] : nullptr;
    Stage& stage = stages.emplace_back();
    stage.column = cloud_.schema().require(std::get<RangeStep>(steps[i].action).field, cloud_.header().name);
    stage.mask = old != nullptr ? old->mask : std::make_shared<Mask>(*cloud_.engine().device, cloud_.layout());
    stage.has_incoming_histogram =
        i == first_changed && old != nullptr && old->column == stage.column && old->has_incoming_histogram;
  }
  steps_ = std::move(steps);
  stages_ = std::move(stages);
  first_stale_ = std::min(first_stale_, first_changed);
  return true;
}

void Stack::invalidate() {
  first_stale_ = 0;
  for (Stage& stage : stages_) stage.has_incoming_histogram = false;
}

PointTest Stack::threshold(std::size_t step, const RangeStep& range, StepResult* result) {
  Engine& engine = cloud_.engine();
  const ColumnView column = cloud_.view(*stages_[step].column);
  const std::array ends{std::pair{Side::low, range.low}, std::pair{Side::high, range.high}};
  KeyRange keys = number_keys(column.encoding.type);
  for (const auto& [side, bound] : ends) {
    if (bound.kind == Bound::Kind::value) keys = keys.common(keys_passing(column.encoding, side, bound.number));
  }
  engine.device->copy(&result->passing, &keys, sizeof keys);
  for (const auto& [side, bound] : ends) {
    const auto number = static_cast<double>(bound.number);
    if (bound.kind == Bound::Kind::percentile) {
      engine.statistics->narrow_to_percentile(column, mask_before(step).view(), side, number, &result->passing);
    } else if (bound.kind == Bound::Kind::deviations) {
      engine.statistics->narrow_to_deviations(column, mask_before(step).view(), side, number, &result->passing);
    }
  }
  return {.clauses = {{.column = column, .computed = &result->passing}}, .output = stages_[step].mask->overwrite()};
}

void Stack::run(StepResult* results, bool with_histograms) {
  Masking& masking = *cloud_.engine().masking;
  // Neighbouring tests share one pass, until a step needs the finished mask of the one before.
  std::vector<PointTest> pass;
  const auto finish_pass = [&](std::size_t next) {
    masking.filter(mask_before(next - pass.size()).view(), pass);
    pass.clear();
  };
  for (std::size_t i = first_stale_; i < steps_.size(); ++i) {
    const auto& range = std::get<RangeStep>(steps_[i].action);
    if (range.low.is_computed() || range.high.is_computed()) finish_pass(i);
    pass.push_back(threshold(i, range, &results[i]));
  }
  finish_pass(steps_.size());
  for (std::size_t i = first_stale_; i < steps_.size(); ++i) masking.count(stages_[i].mask->view(), &results[i].kept);
  first_stale_ = steps_.size();
  if (with_histograms) count_histograms(results);
}

void Stack::count_histograms(StepResult* results) {
  Engine& engine = cloud_.engine();
  for (std::size_t i = 0; i < stages_.size(); ++i) {
    const ColumnView column = cloud_.view(*stages_[i].column);
    if (!std::exchange(stages_[i].has_incoming_histogram, true)) {
      engine.device->copy(&results[i].extent, column.extent, sizeof(KeyRange));
      engine.statistics->histogram(column, mask_before(i).view(), results[i].incoming.data());
    }
    engine.statistics->histogram(column, mask().view(), results[i].surviving.data());
  }
}

}  // namespace cloudsieve

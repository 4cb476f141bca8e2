// The part of Pipeline that makes the kept points the cloud, and brings the others back.

#include "pipeline/pipeline.hpp"

namespace cloudsieve {

Mask Pipeline::kept_with_hidden(const Progress& progress) {
  Device& device = *engine_.device;
  // A percentile or a neighbour step judges the shown points otherwise among all, so the hidden ones get a run apart.
  Stack all(cloud_);
  if (progress) all.work_in_background();
  all.set_steps(steps());
  all.need_exact(all.final_schema().columns);
  const Scratch<StepResult> results(device.arena(), steps().size());
  do {
    all.wait(progress);
    const Mapping mapping(device);
    all.poll();
    all.run(results.data(), false);
  } while (all.done() < steps().size());

  const Mapping mapping(device);
  for (std::size_t i = 0; i < steps().size(); ++i) {
    const std::string& fault = all.stages()[i].plan().fault;
    if (!fault.empty() && device.download(&results.data()[i].faults) > 0) throw Error("{}", fault);
  }

  Mask points(device, cloud_.layout());
  engine_.masking->add_dropped(cloud_.live().view(), stack_.visible().view(), points.overwrite());
  const std::vector<ColumnPtr> theirs = all.schema().all();
  const std::vector<ColumnPtr> ours = stack_.schema().all();
  for (std::size_t i = 0; i < ours.size(); ++i) {
    if (ours[i] != theirs[i]) engine_.deriving->copy_where(theirs[i]->view(), points.view(), ours[i]->view());
  }
  const PointTest shown{.output = points.overwrite()};
  engine_.masking->filter(stack_.mask().view(), {&shown, 1});
  engine_.masking->add_dropped(all.mask().view(), stack_.visible().view(), points.overwrite());
  return points;
}

void Pipeline::apply(const Progress& progress) {
  make_exact(stack_.final_schema().columns, progress);
  finish(progress);
  const std::optional<Mask> with_hidden =
      stack_.hidden().empty() ? std::nullopt : std::optional(kept_with_hidden(progress));
  stack_.start_over({}, stack_.schema(), [&] {
    history_.push_back({steps(), cloud_.apply(with_hidden ? *with_hidden : stack_.mask(), stack_.schema(), progress)});
  });
  ++revision_;
}

std::vector<Step> Pipeline::all_steps() const {
  std::vector<Step> steps;
  for (const AppliedSteps& applied : history_) steps.insert(steps.end(), applied.steps.begin(), applied.steps.end());
  steps.insert(steps.end(), stack_.steps().begin(), stack_.steps().end());
  return steps;
}

void Pipeline::undo(const Progress& progress) {
  if (!can_undo()) return;
  AppliedSteps& last = history_.back();
  stack_.start_over(last.steps, last.points.schema, [&] { cloud_.undo(last.points, progress); });
  history_.pop_back();
  ++revision_;
}

}  // namespace cloudsieve

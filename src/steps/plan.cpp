#include "steps/plan.hpp"

#include "core/crs/units.hpp"

namespace cloudsieve {

Plan plan_of(const Step& step, const Incoming& incoming) {
  if (!step.enabled) return {};
  Plan plan = step.kind->plan(step, incoming);
  if (step.inverted && !plan.test && !has_threshold(*step.kind)) {
    plan.findings.warnings.push_back(
        fmt::format("--{} drops no point, so with --invert it drops them all", step.kind->name));
  }
  if (const auto cause = distortion(incoming.crs); cause && step.kind->reach(step).kind != Reach::Kind::point)
    plan.findings.warnings.push_back(fmt::format("--{} measures distances, but {}", step.kind->name, *cause));
  return plan;
}

std::vector<Field> moved_position() {
  const Encoding doubles{ScalarType::float64};
  return {{"x", doubles}, {"y", doubles}, {"z", doubles}};
}

}  // namespace cloudsieve

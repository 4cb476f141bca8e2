#include "steps/plan.hpp"

#include "compute/spatial/point_set.hpp"
#include "core/crs/units.hpp"
#include "steps/class_column.hpp"
#include "steps/settled.hpp"

namespace cloudsieve {

namespace {

void add_labels(Plan& plan, const Step& step, const Incoming& incoming) {
  plan.spares_unscored = plan.labels.any();
  if (plan.labels.any() && step.inverted) throw Error("--{} drops no point, so it cannot be inverted", step.kind->name);
  if (step.labels.kept) plan.labels.kept = step.labels.kept;
  if (step.labels.rejected) plan.labels.rejected = step.labels.rejected;
  if (!plan.labels.any()) return;

  plan.classes = class_column(incoming);
  for (const auto& label : {plan.labels.kept, plan.labels.rejected}) {
    if (label) require_room_for(*label, *plan.classes, incoming);
  }
}

/// The search only hands over what has been found already.
void settle(Plan& plan, const Step& step, const Incoming& incoming) {
  plan.compares = false;
  plan.search = [settled = step.settled, flag = step.kind->name, cloud = incoming.name](const Search& search) {
    for (std::size_t i = 0; i < search.writes.size(); ++i) {
      const Column& column = settled->searched[i];
      if (column.size() != search.points.size()) {
        throw Error("other points of {} reach --{} by itself than among the other files, whose fields must differ",
                    cloud, flag);
      }
      search.device.copy(search.writes[i], column.data(), column.size() * size_of(column.field.encoding.type));
    }
    return settled->findings;
  };
}

}  // namespace

double in_units_of(const CoordinateSystem& crs, const Parameter& parameter, double metres) {
  if (parameter.along == Parameter::Along::nothing) return metres;
  const auto& unit = parameter.along == Parameter::Along::height ? height_unit(crs) : crs.horizontal_unit();
  return unit && !unit->is_angle ? metres / unit->size : metres;
}

Step with_defaults(const Step& step, const CoordinateSystem& crs) {
  Step whole = step;
  for (std::size_t i = 0; step.kind->is_named && i < step.values.size(); ++i) {
    const Parameter& parameter = step.kind->parameters[i];
    if (step.has(i) || parameter.initial.empty()) continue;
    whole.values[i] = parse_value(parameter, parameter.initial);
    if (parameter.along != Parameter::Along::nothing)
      whole.values[i] = Number{in_units_of(crs, parameter, whole.number(i))};
  }
  return whole;
}

Plan plan_of(const Step& step, const Incoming& incoming) {
  if (!step.enabled) return {};
  Plan plan = step.kind->plan(with_defaults(step, incoming.crs), incoming);
  if (plan.compares && !incoming.has_reference)
    throw UsageError("--{} needs a reference cloud; put --against FILE before it", step.kind->name);
  if (step.settled && plan.search) settle(plan, step, incoming);
  add_labels(plan, step, incoming);
  if ((step.inverted || step.labels.any()) && !plan.test && !has_threshold(*step.kind)) {
    plan.findings.warnings.push_back(
        fmt::format("--{} drops no point, so {}", step.kind->name,
                    step.labels.any() ? "a label goes to all of them or none" : "with --invert it drops them all"));
  }
  const bool minds_units = std::ranges::any_of(
      step.kind->parameters, [](const Parameter& parameter) { return parameter.along != Parameter::Along::nothing; });
  const bool measures = !minds_units && step.kind->reach(step).kind != Reach::Kind::point;
  if (const auto cause = distortion(incoming.crs); cause && measures)
    plan.findings.warnings.push_back(fmt::format("--{} measures distances, but {}{}", step.kind->name, *cause,
                                                 plan.compares ? ", and give the reference that step too" : ""));
  return plan;
}

std::pair<std::vector<Planned>, Incoming> plan_all(const Table& model, std::span<const Step> steps) {
  std::vector<Planned> planned;
  Incoming incoming{model.name, model.fields(), model.crs};
  for (const Step& step : steps) {
    const Plan& plan = planned.emplace_back(with_defaults(step, incoming.crs), incoming, plan_of(step, incoming)).plan;
    std::vector<Field> written = plan.writes;
    if (plan.classes) written.push_back(*plan.classes);
    for (const Field& field : written) {
      if (field.name.empty()) continue;
      const auto replaced = find_field(incoming.fields, field.name);
      (replaced ? incoming.fields[*replaced] : incoming.fields.emplace_back()) = field;
    }
    incoming.has_reference |= !plan.against.empty();
    incoming.crs = plan.crs.value_or(incoming.crs);
  }
  return {std::move(planned), std::move(incoming)};
}

std::vector<Field> moved_position() {
  const Encoding doubles{ScalarType::float64};
  return {{"x", doubles}, {"y", doubles}, {"z", doubles}};
}

}  // namespace cloudsieve

#include "viewer/panels/new_steps.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "pipeline/bulk.hpp"
#include "viewer/app/referring.hpp"
#include "viewer/app/wording.hpp"
#include "viewer/tools/step_tools.hpp"

namespace cloudsieve {
namespace {

/// Across the level axis that is nearest to the line of sight, and through a point amid the others, since the middle
/// of their box may be empty. It then holds points however it is turned.
Shape first_slab(const LayerEditor& editor) {
  Pipeline& pipeline = editor.pipeline();
  Camera facing = editor.rig.camera;
  facing.heading = glm::radians(90 * std::round(glm::degrees(facing.heading) / 90));
  facing.tilt = 0;
  Shape slab{Shape::Kind::slab};
  slab.axes[1] = glm::round(glm::abs(facing.forward()));
  const Bounds whole = framed_bounds(pipeline, std::nullopt);
  const Bulk bulk = bulk_of_kept(pipeline).value_or(Bulk{whole, whole.min});
  const double depth = glm::dot(vector_of(bulk.bounds.max) - vector_of(bulk.bounds.min), slab.axes[1]);
  const double few_points = std::max(4 * pipeline.footprint().spacing, 1e-6);
  const double thickness = depth > 0 ? std::clamp(few_points, depth / 40, depth / 8) : few_points;
  const double grain = grain_for(thickness);
  slab.size.y = grain * std::round(thickness / grain);
  slab.centre = grain / 10 * glm::round(vector_of(bulk.middle) / (grain / 10));
  return slab;
}

Shape first_shape(const LayerEditor& editor, Shape::Kind kind) {
  if (kind == Shape::Kind::slab) return first_slab(editor);
  Pipeline& pipeline = editor.pipeline();
  const Bounds bounds = framed_bounds(pipeline, pipeline.numbers().bounds);
  const glm::dvec3 sides = vector_of(bounds.max) - vector_of(bounds.min);
  const double grain = grain_for(std::max(glm::length(sides), 1e-6) / 100);
  const auto rounded = [&](glm::dvec3 values) { return grain * glm::round(values / grain); };
  const glm::dvec3 upright = glm::abs(editor.rig.camera.zenith());
  return {kind, rounded(vector_of(bounds.min) + 0.5 * sides),
          2.0 * rounded(sides * (0.3 + 0.2 * upright) + 2 * grain * upright + grain)};
}

/// In spacings. The least of a step's lengths is a few of them, and the others keep their proportions.
double first_length(const StepKind& kind, const Parameter& parameter) {
  const auto initial = [](const Parameter& one) {
    return one.type == Parameter::Type::length ? static_cast<double>(parse_number(one.initial).value_or(1)) : HUGE_VAL;
  };
  return 3 * initial(parameter) / initial(std::ranges::min(kind.parameters, {}, initial));
}

/// A step that suits the cloud. Its lengths are a few times the points' spacing, and it drops no class.
Step first_step(const LayerEditor& editor, const StepKind& kind) {
  Pipeline& pipeline = editor.pipeline();
  if (const StepTool* tool = tool_for(kind); tool != nullptr && tool->shape)
    return parse_step(kind, first_shape(editor, *tool->shape).argument());
  if (kind.is_named) return parse_step(kind, argument_of(kind, {}));
  if (kind.suggest != nullptr)
    return parse_step(kind, kind.suggest(framed_bounds(pipeline, pipeline.numbers().bounds)));

  const double spacing = pipeline.footprint().spacing > 0 ? pipeline.footprint().spacing : 1;
  std::vector<std::string> texts;
  bool lists_classes = false;
  for (const Parameter& parameter : kind.parameters) {
    Value value = std::string(parameter.initial);
    if (parameter.type == Parameter::Type::length)
      value = parse_number(fmt::format("{:.1g}", first_length(kind, parameter) * spacing)).value_or(1);
    if (parameter.type == Parameter::Type::classes) value = std::vector<Number>{};
    lists_classes |= parameter.type == Parameter::Type::classes;
    texts.push_back(to_text(value));
  }
  Step step = parse_step(kind, argument_of(kind, texts));
  step.inverted = lists_classes;
  // Only noise is worth the red; the rest of a scene would drown in it.
  step.shows_rejected = has_threshold(kind) && !kind.kept_class;
  return step;
}

/// For the end of the stack, where it is given a reference if it needs one.
Plan plan_for(Pipeline& pipeline, const Step& step) {
  const Schema& schema = pipeline.stack().final_schema();
  return plan_of(step, {pipeline.cloud().header().name, schema.fields(), schema.crs, /*has_reference=*/true});
}

/// It needs the points that others pick among by the fields that it reads, so it goes first. Its threshold goes last.
void add_with_threshold(const LayerEditor& editor, const Step& step, const Plan& plan) {
  const std::vector<Stage>& stages = editor.pipeline().stack().stages();
  const auto picks = [&](const Stage& stage) { return std::ranges::count(plan.reads, stage.plan().slider) > 0; };
  std::vector<Step> steps = editor.pipeline().steps();
  steps.insert(steps.begin() + (std::ranges::find_if(stages, picks) - stages.begin()), step);
  editor.pipeline().set_steps(std::move(steps));
  editor.add_step(range_step({std::string(step.kind->leads_to)}));
}

}  // namespace

void add_new_step(const LayerEditor& editor, std::string_view name) {
  const StepKind& kind = step_kind(name);
  const StepTool* tool = tool_for(kind);
  editor.focus.tool = tool != nullptr ? tool->drawn_with : Tool::inspect;
  if (editor.focus.tool != Tool::inspect) return;
  Step step = first_step(editor, kind);
  const Plan plan = plan_for(editor.pipeline(), step);
  if (!plan.against.empty()) return add_reference(editor);
  if (plan.compares) return add_comparing_step(editor, step, plan);
  if (!kind.leads_to.empty()) return add_with_threshold(editor, step, plan);
  const auto category = std::ranges::find_if(plan.writes, &Field::is_category);
  // Red would be taken for one of its colours.
  if (category != plan.writes.end()) step.shows_rejected = false;
  editor.add_step(step);
  if (plan.classes) editor.colour_by(plan.classes->name);
  if (category != plan.writes.end()) editor.colour_by(category->name);
  // A card that lists a field's values is the legend to its colours.
  if (!plan.slider.empty() && !has_threshold(kind)) editor.colour_by(plan.slider);
}

std::optional<std::string> obstacle_to_adding(Pipeline& pipeline, const StepKind& kind) {
  try {
    plan_for(pipeline, parse_step(kind, example_of(kind)));
    return std::nullopt;
  } catch (const Error& error) {
    return in_window_words(error.what());
  }
}

}  // namespace cloudsieve

#include "viewer/panels/new_steps.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "formats/scan_angle.hpp"
#include "viewer/tools/step_tools.hpp"
#include "viewer/widgets/widgets.hpp"

namespace cloudsieve {
namespace {

/// About a car with a lidar on its roof, in metres from the sensor, whichever way it faces.
constexpr std::string_view vehicle = "-2.5,-2.5,-2.5,2.5,2.5,0.5";

Shape first_shape(const LayerEditor& editor, Shape::Kind kind) {
  Pipeline& pipeline = editor.pipeline();
  const Bounds bounds = framed_bounds(pipeline, pipeline.numbers().bounds);
  const glm::dvec3 sides = vector_of(bounds.max) - vector_of(bounds.min);
  const double grain = grain_for(std::max(glm::length(sides), 1e-6) / 100);
  const auto rounded = [&](glm::dvec3 values) { return grain * glm::round(values / grain); };
  const glm::dvec3 upright = glm::abs(editor.rig.camera.zenith());
  Shape shape{kind, rounded(vector_of(bounds.min) + 0.5 * sides),
              2.0 * rounded(sides * (0.3 + 0.2 * upright) + 2 * grain * upright + grain)};
  if (kind == Shape::Kind::slab) {
    // Across the level axis that is nearest to the line of sight.
    Camera facing = editor.rig.camera;
    facing.heading = glm::radians(90 * std::round(glm::degrees(facing.heading) / 90));
    facing.tilt = 0;
    shape.axes[1] = glm::round(glm::abs(facing.forward()));
    const double thickness = std::max({glm::dot(sides, shape.axes[1]) / 40, 4 * pipeline.footprint().spacing, 1e-6});
    shape.size = {0, grain_for(thickness) * std::round(thickness / grain_for(thickness)), 0};
  }
  return shape;
}

/// A step that suits the cloud. Its lengths are a few times the points' spacing, and it drops no class.
Step first_step(const LayerEditor& editor, const StepKind& kind) {
  Pipeline& pipeline = editor.pipeline();
  if (const StepTool* tool = tool_for(kind)) return parse_step(kind, first_shape(editor, *tool->shape).argument());
  if (kind.is_named) return parse_step(kind, argument_of(kind, {}));
  if (kind.suggest != nullptr)
    return parse_step(kind, kind.suggest(framed_bounds(pipeline, pipeline.numbers().bounds)));

  const double spacing = pipeline.footprint().spacing > 0 ? pipeline.footprint().spacing : 1;
  std::vector<std::string> texts;
  bool lists_classes = false;
  for (const Parameter& parameter : kind.parameters) {
    Value value = std::string(parameter.initial);
    if (parameter.type == Parameter::Type::length) value = parse_number(fmt::format("{:.1g}", 3 * spacing)).value_or(1);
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

/// For the end of the stack.
Plan plan_for(Pipeline& pipeline, const Step& step) {
  const Schema& schema = pipeline.stack().final_schema();
  return plan_of(step, {pipeline.cloud().header().name, schema.fields(), schema.crs, schema.reference != nullptr});
}

/// Why the fields that reach the end of the stack are not enough for this kind of step.
std::optional<std::string> obstacle_to_adding(Pipeline& pipeline, const StepKind& kind) {
  try {
    plan_for(pipeline, parse_step(kind, example_of(kind)));
    return std::nullopt;
  } catch (const Error& error) {
    return error.what();
  }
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

bool surrounds_origin(Pipeline& pipeline) {
  const Bounds bounds = pipeline.footprint().bounds.value_or(Bounds{});
  return std::max(bounds.min[0], bounds.min[1]) < -5 && std::min(bounds.max[0], bounds.max[1]) > 5;
}

}  // namespace

void add_new_step(const LayerEditor& editor, std::string_view name) {
  const StepKind& kind = step_kind(name);
  const StepTool* tool = tool_for(kind);
  editor.focus.tool = tool != nullptr ? tool->drawn_with : Tool::inspect;
  if (editor.focus.tool != Tool::inspect) return;
  const Step step = first_step(editor, kind);
  const Plan plan = plan_for(editor.pipeline(), step);
  if (!kind.leads_to.empty()) return add_with_threshold(editor, step, plan);
  editor.add_step(step);
  if (plan.classes) editor.colour_by(plan.classes->name);
  const auto category = std::ranges::find_if(plan.writes, &Field::is_category);
  if (category != plan.writes.end()) editor.colour_by(category->name);
  // A card that lists a field's values is the legend to its colours.
  if (!plan.slider.empty() && !has_threshold(kind)) editor.colour_by(plan.slider);
}

void new_step_menu(const LayerEditor& editor) {
  Pipeline& pipeline = editor.pipeline();
  const std::vector<Field> fields = pipeline.stack().final_schema().fields();
  bool chosen = false;
  const auto row = [&](std::string_view title, const auto& add) {
    if (!menu_row(title)) return;
    editor.notice.attempt(add);
    chosen = true;
  };
  const float height =
      std::min(dp(26) * static_cast<float>(step_kinds().size() + 1), ImGui::GetIO().DisplaySize.y - dp(110));

  ImGui::BeginChild("steps", {dp(190), height});
  bold_text("STEP", 12, colours::quiet);
  for (const StepKind* kind : step_kinds()) {
    // That one has the second list.
    if (has_threshold(*kind) && kind->parameters[0].type == Parameter::Type::field) continue;
    const auto obstacle = obstacle_to_adding(pipeline, *kind);
    ImGui::BeginDisabled(obstacle.has_value());
    row(kind->title, [&] { add_new_step(editor, kind->name); });
    ImGui::EndDisabled();
    tooltip(obstacle.value_or(std::string(kind->help)));
    const StepTool* tool = tool_for(*kind);
    if (tool == nullptr || tool->shape != Shape::Kind::crop || !surrounds_origin(pipeline)) continue;
    row("Cut out the vehicle", [&] {
      Step step = parse_step(*kind, vehicle);
      step.inverted = true;
      editor.add_step(step);
    });
  }
  ImGui::EndChild();
  ImGui::SameLine(0, dp(18));
  ImGui::BeginChild("fields", {dp(190), height});
  bold_text("THRESHOLD ON", 12, colours::quiet);
  for (const Field& field : fields) row(formats::label_of(field), [&] { editor.add_step(range_step({field.name})); });
  ImGui::EndChild();
  if (chosen) ImGui::CloseCurrentPopup();
}

}  // namespace cloudsieve

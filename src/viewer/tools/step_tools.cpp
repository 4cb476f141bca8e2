#include "viewer/tools/step_tools.hpp"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "viewer/panels/align_card.hpp"
#include "viewer/panels/comparing_cards.hpp"
#include "viewer/panels/step_body.hpp"
#include "viewer/tools/section_steps.hpp"
#include "viewer/tools/stroke_tool.hpp"
#include "viewer/widgets/controls.hpp"

namespace cloudsieve {
namespace {

void crop_controls(StepBody& body) {
  if (!body.is_selected) return;
  const std::vector<double> corners = body.step.numbers(0);
  const glm::dvec3 first(corners[0], corners[1], corners[2]);
  const glm::dvec3 second(corners[3], corners[4], corners[5]);
  glm::dvec3 min = glm::min(first, second);
  glm::dvec3 max = glm::max(first, second);
  axis_names();
  const bool edited = vector_row(body.name, "From", min);
  if (vector_row(body.name, "To", max) || edited)
    body.set_argument(fmt::format("{},{},{},{},{},{}", min.x, min.y, min.z, max.x, max.y, max.z));
}

void box_controls(StepBody& body) {
  if (!body.is_selected) return;
  Shape shape = *shape_of(body.step, body.editor.rig.camera.zenith());
  // A shape has its angles in the order of its turns, which is from z to x.
  const auto reversed = [](glm::dvec3 values) { return glm::dvec3(values.z, values.y, values.x); };
  glm::dvec3 angles = reversed(shape.angles());
  axis_names();
  bool edited = vector_row(body.name, "Centre", shape.centre);
  edited |= vector_row(body.name, "Size", shape.size);
  edited |= vector_row(body.name, "Turn", angles);
  shape.set_angles(reversed(angles));
  if (edited) body.set_argument(shape.argument());
}

void slab_controls(StepBody& body) {
  const LayerEditor& editor = body.editor;
  Shape shape = *shape_of(body.step, editor.rig.camera.zenith());
  const Bounds bounds = editor.pipeline().footprint().bounds.value_or(Bounds{});
  const glm::dvec3 middle = 0.5 * (vector_of(bounds.min) + vector_of(bounds.max));
  const glm::dvec3 normal = shape.axes[1];
  const auto [low, high] = reach_along(bounds, middle, normal);
  const double across = std::max(glm::distance(vector_of(bounds.min), vector_of(bounds.max)), 1e-6);
  const double grain = grain_for(across / 1000);

  const double before = glm::dot(shape.centre - middle, normal);
  double position = grain * std::round(before / grain);
  bool edited = slider_row(body.name + " position", "Position", "From the middle of the cloud", position,
                           {low, high, false, grain});
  if (edited) shape.centre += (position - before) * normal;
  edited |= slider_row(body.name + " thickness", "Thickness", "", shape.size.y, {across / 1e4, across / 4, true});

  Camera facing = editor.rig.camera;
  facing.aim(normal);
  const double heading = glm::degrees(facing.heading);
  double turned = std::round(100 * heading) / 100;
  if (slider_row(body.name + " direction", "Direction", "In degrees, about the up axis", turned,
                 {-180, 180, false, 1})) {
    shape.turn(facing.zenith(), turned - heading);
    edited = true;
  }
  const double lean =
      glm::degrees(std::atan2(glm::dot(normal, facing.zenith()), glm::length(glm::cross(normal, facing.zenith()))));
  double tilt = std::round(100 * lean) / 100;
  if (slider_row(body.name + " tilt", "Tilt", "In degrees from upright. At 90 it is level", tilt,
                 {-90, 90, false, 1})) {
    shape.turn(shape.axes[0], std::clamp(tilt, -90.0, 90.0) - lean);
    edited = true;
  }
  if (edited) body.set_argument(shape.argument());
  if (button("View side-on", "Face the slab, without perspective", room())) {
    editor.rig.camera.aim(glm::dot(normal, editor.rig.camera.forward()) < -1e-6 ? -normal : normal);
    editor.rig.camera.perspective = false;
    editor.rig.fit();
  }
}

/// A drawn lasso's numbers are pixels and a matrix, which nobody would edit.
void lasso_controls(StepBody& body) {
  if (!body.step.has(1)) return body.argument_box();
  const std::string slabs = slabs_before(body.editor, body.index);
  bool is_limited = body.step.has(2);
  if (!is_limited && slabs.empty()) return;
  if (!switch_row(body.name + " within", "Only as deep as what was shown",
                  "It stays within the slabs and boxes before it, as they were, even once those move or go",
                  is_limited))
    return;
  std::vector<std::string> texts = texts_of(body.step);
  texts[2] = is_limited ? slabs : "";
  body.set_argument(argument_of(*body.step.kind, texts));
}

constexpr std::array<StepTool, 9> tools{{
    {"crop", crop_controls, true, Shape::Kind::crop},
    {"box", box_controls, true, Shape::Kind::box},
    {"slab", slab_controls, false, Shape::Kind::slab},
    {"lasso", lasso_controls, true, std::nullopt, Tool::lasso},
    {"strokes", stroke_list, false, std::nullopt, Tool::classify},
    {.step = "against", .controls = reference_controls},
    {.step = "align", .controls = align_controls, .shows_findings = true},
    {.step = "distance", .controls = change_controls, .shows_findings = true},
    {.step = "m3c2", .controls = change_controls, .shows_findings = true},
}};

}  // namespace

const StepTool* tool_for(const StepKind& kind) {
  const auto* tool = std::ranges::find(tools, kind.name, &StepTool::step);
  return tool == tools.end() ? nullptr : tool;
}

std::optional<Shape> shape_of(const Step& step, glm::dvec3 zenith) {
  const StepTool* tool = tool_for(*step.kind);
  if (tool == nullptr || !tool->shape) return std::nullopt;
  return Shape::of(*tool->shape, step, zenith);
}

}  // namespace cloudsieve

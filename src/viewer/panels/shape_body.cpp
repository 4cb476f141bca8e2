// The part of StepBody for crops, boxes and slabs.

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "viewer/panels/step_body.hpp"
#include "viewer/widgets/controls.hpp"

namespace cloudsieve {
namespace {

bool vector_row(const std::string& name, const char* label, glm::dvec3& values, const char* axes = "xyz") {
  row_label(label, 50);
  ImGui::PushStyleVarX(ImGuiStyleVar_ItemSpacing, dp(3));
  ImGui::PushFont(nullptr, 13);
  const float width = share_of_row(3);
  bool edited = false;
  for (int axis = 0; axis < 3; ++axis) {
    if (axis > 0) ImGui::SameLine();
    edited |= number_box(fmt::format("{} {} {}", name, label, axes[axis]), values[axis], width);
    tooltip(fmt::format("{}  {:.12g}", axes[axis], values[axis]));
  }
  ImGui::PopFont();
  ImGui::PopStyleVar();
  return edited;
}

}  // namespace

void StepBody::box(Shape shape) {
  if (is_selected && shape.kind == Shape::Kind::crop) {
    const CropStep crop = std::get<CropStep>(step.action);
    glm::dvec3 min(crop.min[0], crop.min[1], crop.min[2]);
    glm::dvec3 max(crop.max[0], crop.max[1], crop.max[2]);
    const bool edited = vector_row(name, "From", min);
    if (vector_row(name, "To", max) || edited)
      set_argument(fmt::format("{},{},{},{},{},{}", min.x, min.y, min.z, max.x, max.y, max.z));
  } else if (is_selected) {
    glm::dvec3 angles = shape.angles();
    bool edited = vector_row(name, "Centre", shape.centre);
    edited |= vector_row(name, "Size", shape.size);
    edited |= vector_row(name, "Turn", angles, "zyx");
    shape.set_angles(angles);
    if (edited) set_argument(shape.argument());
  }
  inside_or_outside();
}

void StepBody::slab(Shape shape) {
  const Bounds bounds = workspace.pipeline().footprint().bounds.value_or(Bounds{});
  const glm::dvec3 middle = 0.5 * (vector_of(bounds.min) + vector_of(bounds.max));
  const glm::dvec3 normal = shape.axes[1];
  const auto [low, high] = reach_along(bounds, middle, normal);
  const double across = std::max(glm::distance(vector_of(bounds.min), vector_of(bounds.max)), 1e-6);
  const double grain = grain_for(across / 1000);

  const double before = glm::dot(shape.centre - middle, normal);
  double position = grain * std::round(before / grain);
  bool edited =
      slider_row(name + " position", "Position", "From the middle of the cloud", position, {low, high, false, grain});
  if (edited) shape.centre += (position - before) * normal;
  edited |= slider_row(name + " thickness", "Thickness", "", shape.size.y, {across / 1e4, across / 4, true});

  Camera facing = workspace.camera;
  facing.aim(normal);
  const double heading = glm::degrees(facing.heading);
  double turned = std::round(100 * heading) / 100;
  if (slider_row(name + " direction", "Direction", "In degrees, about the up axis", turned, {-180, 180, false, 1})) {
    shape.turn(facing.zenith(), turned - heading);
    edited = true;
  }
  if (edited) set_argument(shape.argument());
  if (button("View side-on", "Face the slab, without perspective", room())) {
    workspace.camera.aim(glm::dot(normal, workspace.camera.forward()) < -1e-6 ? -normal : normal);
    workspace.camera.perspective = false;
    workspace.fit();
  }
}

}  // namespace cloudsieve

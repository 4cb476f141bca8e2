#include "viewer/tools/layer_handles.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "document/measurement.hpp"
#include "document/placing.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

// In dp.
constexpr float arrow_length = 112;
constexpr float arc_radius = 74;

constexpr double degree_grain = 0.1;
/// An arc seen flatter than this, as a cosine, would have its knob on an arrow.
constexpr double flat_arc = 0.25;

/// The layer's middle, or that of the picture while the handles would be out of sight there.
glm::dvec3 pivot_of(const Layer& layer, const CameraRig& rig) {
  const glm::dvec3 middle = layer.placed(middle_of(layer));
  const auto [width, height] = rig.viewport.size;
  const glm::dvec2 pixel = rig.camera.project(rig.viewport.size, middle).value_or(glm::dvec2(0));
  const double margin = std::min({pixel.x, pixel.y, width - pixel.x, height - pixel.y});
  return margin > dp(arc_radius) * rig.viewport.density ? middle : rig.camera.target;
}

/// The handles' own axes, which each point to the side that is seen and are one dp long there.
glm::dmat3 axes_at(glm::dvec3 pivot, const CameraRig& rig) {
  const Camera& camera = rig.camera;
  const double depth = camera.distance + glm::dot(pivot - camera.target, camera.forward());
  glm::dmat3 axes(dp(1) * rig.viewport.density * camera.pixel_length(rig.viewport.size, depth));
  for (int axis = 0; axis < 3; ++axis) {
    if (camera.forward()[axis] > edge_on) axes[axis] = -axes[axis];
  }
  return axes;
}

/// On the ring about an axis, so many degrees on from the next axis.
glm::dvec3 on_ring(glm::dvec3 pivot, const glm::dmat3& axes, int axis, double degrees) {
  const double angle = glm::radians(degrees);
  return pivot + double{arc_radius} * (std::cos(angle) * axes[(axis + 1) % 3] + std::sin(angle) * axes[(axis + 2) % 3]);
}

std::vector<Handle> handles_at(glm::dvec3 pivot, const CameraRig& rig) {
  const glm::dmat3 axes = axes_at(pivot, rig);
  std::vector handles{move_handle(pivot, rig.camera)};
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3 direction = glm::dmat3(1)[axis];
    const double facing = std::abs(rig.camera.forward()[axis]);
    const char letter = "xyz"[axis];
    if (facing < end_on) {
      handles.push_back({fmt::format("shift {}", letter), Handle::Kind::slide,
                         pivot + double{arrow_length} * axes[axis], direction, axis});
    }
    if (facing > flat_arc) {
      handles.push_back(
          {fmt::format("turn {}", letter), Handle::Kind::turn, on_ring(pivot, axes, axis, 45), direction, axis});
    }
  }
  return handles;
}

/// A handle's arrow, or so many degrees of its ring.
void draw_track(const Handle& handle, glm::dvec3 pivot, const CameraRig& rig, int degrees) {
  if (!handle.axis) return;
  const int axis = *handle.axis;
  const glm::dmat3 axes = axes_at(pivot, rig);
  for (const auto& [colour, width] : {std::pair{IM_COL32(0, 0, 0, 130), 4.5F}, {axis_colours[axis], 2.0F}}) {
    if (handle.kind == Handle::Kind::slide) draw_line(rig, pivot, handle.place, colour, width);
    for (int from = 0; from < degrees && handle.kind == Handle::Kind::turn; from += 5)
      draw_line(rig, on_ring(pivot, axes, axis, from), on_ring(pivot, axes, axis, from + 5), colour, width);
  }
}

}  // namespace

void LayerHandles::follow_mouse(Drag& drag, const CameraRig& rig) {
  const Handle& handle = drag.grip.handle;
  const glm::dmat4 still(1);
  if (handle.kind == Handle::Kind::turn) {
    const double grain = ImGui::GetIO().KeyCtrl ? 15 : degree_grain;
    const double degrees = grain * std::round(drag.grip.degrees(rig, drag.pivot) / grain);
    drag.layer->dragged = glm::translate(still, drag.pivot) *
                          glm::rotate(still, glm::radians(degrees), handle.direction) *
                          glm::translate(still, -drag.pivot);
    drag.amount = fmt::format("{:.1f}°", degrees + 0.0);
    return;
  }
  const double grain = drag.grip.grain(rig);
  const glm::dvec3 shift = grain * glm::round(drag.grip.shift(rig) / grain);
  drag.layer->dragged = glm::translate(still, shift);
  const int decimals = std::max(0, -static_cast<int>(std::lround(std::log10(grain))));
  drag.amount = fmt::format("{:.{}f}{}", handle.axis ? shift[*handle.axis] + 0.0 : glm::length(shift), decimals,
                            unit_of(*drag.layer, handle.axis.value_or(0)));
}

bool LayerHandles::update(const LayerPtr& layer, const CameraRig& rig, bool can_grab) {
  if (drag_ && (drag_->layer != layer || !layer->visible)) cancel();
  if (drag_) {
    if (ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) follow_mouse(*drag_, rig);
    if (ImGui::IsMouseDown(ImGuiMouseButton_Left)) return true;
    const glm::dmat4 motion = layer->dragged;
    cancel();
    if (motion != glm::dmat4(1)) move_layer(*layer, motion);
    return true;
  }
  hovered_.clear();
  if (!can_grab || !layer->visible) return false;
  const glm::dvec3 pivot = pivot_of(*layer, rig);
  const auto grip = grip_at_cursor(handles_at(pivot, rig), rig);
  if (!grip) return false;
  hovered_ = grip->handle.name;
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) drag_ = {layer, *grip, pivot};
  return true;
}

void LayerHandles::cancel() {
  if (drag_) drag_->layer->dragged = glm::dmat4(1);
  drag_.reset();
}

void LayerHandles::draw_drag(const Drag& drag, const CameraRig& rig) {
  const auto moved = [&](glm::dvec3 place) { return glm::dvec3(drag.layer->dragged * glm::dvec4(place, 1)); };
  Handle handle = drag.grip.handle;
  handle.place = moved(handle.place);
  draw_track(handle, moved(drag.pivot), rig, 360);
  draw_line(rig, drag.pivot, handle.kind == Handle::Kind::turn ? handle.place : moved(drag.pivot), colours::text);
  draw_handles({&handle, 1}, rig, handle.name);
  if (drag.amount.empty()) return;
  ImGui::SetTooltip("%s", drag.amount.c_str());
  ui_report::note("dragged", {}, {}, drag.amount);
}

void LayerHandles::draw(const Layer& layer, const CameraRig& rig) const {
  if (drag_) return draw_drag(*drag_, rig);
  if (!layer.visible) return;
  const glm::dvec3 pivot = pivot_of(layer, rig);
  const std::vector<Handle> handles = handles_at(pivot, rig);
  for (const Handle& handle : handles) draw_track(handle, pivot, rig, 90);
  draw_handles(handles, rig, hovered_);
}

}  // namespace cloudsieve

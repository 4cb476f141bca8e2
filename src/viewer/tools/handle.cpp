#include "viewer/tools/handle.hpp"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "viewer/tools/shape.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

constexpr float grab_radius = 11;
constexpr ImU32 shadow = IM_COL32(0, 0, 0, 150);

glm::dvec2 cursor_in(const CameraRig& rig) { return rig.viewport.pixel_at(ImGui::GetMousePos()); }

/// Where the mouse's ray comes nearest to the handle's line, or meets its plane.
glm::dvec3 aimed_at(const Handle& handle, const CameraRig& rig, glm::dvec2 pixel) {
  const Camera& camera = rig.camera;
  const glm::dvec3 start = camera.unproject(rig.viewport.size, pixel, 0);
  const glm::dvec3 ray = camera.perspective ? glm::normalize(start - camera.target + camera.distance * camera.forward())
                                            : camera.forward();
  const glm::dvec3 gap = handle.place - start;
  const double cosine = glm::dot(ray, handle.direction);
  if (handle.kind == Handle::Kind::move || handle.kind == Handle::Kind::turn)
    return start + ray * glm::dot(gap, handle.direction) / std::copysign(std::max(std::abs(cosine), 0.02), cosine);
  const double along =
      (cosine * glm::dot(gap, ray) - glm::dot(gap, handle.direction)) / std::max(1 - cosine * cosine, 1e-3);
  return handle.place + along * handle.direction;
}

void draw_knob(const Handle& handle, ImVec2 at, ImVec2 towards, bool is_lit) {
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  const bool is_face = handle.kind == Handle::Kind::face;
  const float radius = dp(is_face ? 6 : 10) + (is_lit ? dp(1.5F) : 0);
  canvas.AddCircleFilled(at, radius + dp(1.5F), is_lit ? colours::text : shadow);
  canvas.AddCircleFilled(at, radius, handle.axis ? axis_colours[*handle.axis] : colours::kept);
  const auto arrow = [&](ImVec2 way) {
    const auto point = [&](float along, float aside) {
      return ImVec2(at.x + dp(along * way.x - aside * way.y), at.y + dp(along * way.y + aside * way.x));
    };
    canvas.AddTriangleFilled(point(8, 0), point(3.5F, 3), point(3.5F, -3), colours::bar);
    canvas.AddTriangleFilled(point(-8, 0), point(-3.5F, -3), point(-3.5F, 3), colours::bar);
  };
  if (handle.kind == Handle::Kind::slide) arrow(towards);
  if (handle.kind == Handle::Kind::move) {
    arrow({1, 0});
    arrow({0, 1});
  }
  if (handle.kind == Handle::Kind::turn) {
    canvas.PathArcTo(at, dp(5), 0.6F, 5.2F);
    canvas.PathStroke(colours::bar, 0, dp(1.7F));
    canvas.AddTriangleFilled({at.x + dp(1.5F), at.y - dp(7.5F)}, {at.x + dp(6.5F), at.y - dp(2)},
                             {at.x + dp(0.5F), at.y - dp(1.5F)}, colours::bar);
  }
}

}  // namespace

Handle move_handle(glm::dvec3 place, const Camera& camera) {
  const bool sees_ground = std::abs(glm::dot(camera.forward(), camera.zenith())) > 0.25;
  return {"move", Handle::Kind::move, place, sees_ground ? camera.zenith() : camera.forward()};
}

glm::dvec3 Grip::shift(const CameraRig& rig) const {
  return aimed_at(handle, rig, cursor_in(rig)) - aimed_at(handle, rig, pixel);
}

double Grip::grain(const CameraRig& rig) const {
  const Camera& camera = rig.camera;
  const double depth = camera.distance + glm::dot(handle.place - camera.target, camera.forward());
  return grain_for(camera.pixel_length(rig.viewport.size, depth));
}

double Grip::degrees(const CameraRig& rig, glm::dvec3 centre) const {
  const auto spoke = [&](glm::dvec2 at) {
    const glm::dvec3 way = aimed_at(handle, rig, at) - centre;
    return way - glm::dot(way, handle.direction) * handle.direction;
  };
  const glm::dvec3 from = spoke(pixel);
  const glm::dvec3 to = spoke(cursor_in(rig));
  return glm::degrees(std::atan2(glm::dot(glm::cross(from, to), handle.direction), glm::dot(from, to)));
}

std::optional<Grip> grip_at_cursor(std::span<const Handle> handles, const CameraRig& rig) {
  const glm::dvec2 cursor = cursor_in(rig);
  std::optional<Grip> nearest;
  double least = dp(grab_radius) * rig.viewport.density;
  for (const Handle& handle : handles) {
    const auto pixel = rig.camera.project(rig.viewport.size, handle.place);
    if (!pixel || glm::distance(*pixel, cursor) >= least) continue;
    least = glm::distance(*pixel, cursor);
    nearest = {handle, cursor};
  }
  if (nearest) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  return nearest;
}

void draw_handles(std::span<const Handle> handles, const CameraRig& rig, std::string_view lit) {
  const Camera& camera = rig.camera;
  for (const Handle& handle : handles) {
    const auto pixel = camera.project(rig.viewport.size, handle.place);
    if (!pixel) continue;
    const ImVec2 at = rig.viewport.place_of(*pixel);
    const glm::vec2 way(glm::dot(handle.direction, camera.right()), -glm::dot(handle.direction, camera.up()));
    const glm::vec2 towards = way / std::max(glm::length(way), 1e-6F);
    draw_knob(handle, at, {towards.x, towards.y}, handle.name == lit);
    ui_report::note("handle " + handle.name, at, at);
  }
}

void draw_line(const CameraRig& rig, glm::dvec3 from, glm::dvec3 to, ImU32 colour, float width) {
  const Viewport& viewport = rig.viewport;
  if (const auto ends = rig.camera.project(viewport.size, from, to))
    ImGui::GetBackgroundDrawList()->AddLine(viewport.place_of((*ends)[0]), viewport.place_of((*ends)[1]), colour,
                                            dp(width));
}

}  // namespace cloudsieve

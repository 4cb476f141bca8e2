#include "viewer/tools/section_handles.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "render/slice.hpp"
#include "viewer/app/interface.hpp"
#include "viewer/app/profile_view.hpp"
#include "viewer/tools/navigation.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

// In dp.
constexpr float grab_radius = 11;
constexpr float shortest_line = 8;
constexpr ImU32 shadow = IM_COL32(0, 0, 0, 150);

struct Handle {
  const char* name;
  const char* letter;
  double share;  ///< Of the way from the first end to the second.
};
constexpr std::array<Handle, 3> handles{
    {{"section start", "A", 0}, {"section end", "B", 1}, {"section middle", "", 0.5}}};

std::optional<ImVec2> spot_of(const CameraRig& rig, glm::dvec3 position) {
  const auto pixel = rig.camera.project(rig.viewport.size, position);
  return pixel ? std::optional(rig.viewport.place_of(*pixel)) : std::nullopt;
}

float from_mouse(std::optional<ImVec2> spot) {
  const ImVec2 mouse = ImGui::GetMousePos();
  return spot ? std::hypot(spot->x - mouse.x, spot->y - mouse.y) : HUGE_VALF;
}

/// Handles stand on the section's top.
glm::dvec3 position_of(const Handle& handle, const Section& section, const Bounds& extent, Up up) {
  return position_at(section, up, {handle.share * section.length(), extent.max[2], 0});
}

/// The x and y at which the mouse's ray comes to this height. A ray that is almost level has none.
std::optional<glm::dvec2> aimed_at(const CameraRig& rig, double height) {
  const Camera& camera = rig.camera;
  const glm::dvec2 pixel = rig.viewport.pixel_at(ImGui::GetMousePos());
  const glm::dvec3 start = camera.unproject(rig.viewport.size, pixel, 0) * section_axes(camera.up_axis);
  const glm::dvec3 ray =
      camera.unproject(rig.viewport.size, pixel, camera.distance) * section_axes(camera.up_axis) - start;
  if (std::abs(ray.z) < 0.05 * glm::length(ray)) return std::nullopt;
  return glm::dvec2(start + ray * (height - start.z) / ray.z);
}

double pixel_length(const CameraRig& rig) { return rig.camera.pixel_length(rig.viewport.size, rig.camera.distance); }

void draw_line(ImVec2 from, ImVec2 to) {
  ImGui::GetBackgroundDrawList()->AddLine(from, to, shadow, dp(3.5F));
  ImGui::GetBackgroundDrawList()->AddLine(from, to, colours::text, dp(1.25F));
}

/// Between two places in the section.
void draw_box(const Section& section, glm::dvec3 low, glm::dvec3 high, const CameraRig& rig) {
  std::vector<std::array<ImVec2, 2>> edges;
  for (int edge = 0; edge < 12; ++edge) {
    const int axis = edge / 4;
    glm::bvec3 is_high(false);
    is_high[(axis + 1) % 3] = (edge & 1) != 0;
    is_high[(axis + 2) % 3] = (edge & 2) != 0;
    const glm::dvec3 from = position_at(section, rig.camera.up_axis, glm::mix(low, high, is_high));
    is_high[axis] = true;
    const glm::dvec3 to = position_at(section, rig.camera.up_axis, glm::mix(low, high, is_high));
    if (const auto ends = rig.camera.project(rig.viewport.size, from, to))
      edges.push_back({rig.viewport.place_of((*ends)[0]), rig.viewport.place_of((*ends)[1])});
  }
  for (const auto& [colour, width] : {std::pair{IM_COL32(0, 0, 0, 70), 3.0F}, {colours::text, 1.0F}}) {
    for (const auto& [from, to] : edges) ImGui::GetBackgroundDrawList()->AddLine(from, to, colour, dp(width));
  }
}

/// One with no letter has an arrow instead, which points `ahead`.
void draw_knob(ImVec2 at, const char* letter, glm::vec2 ahead, bool is_lit) {
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  const float radius = dp(is_lit ? 10.5F : 9);
  canvas.AddCircleFilled(at, radius + dp(1.5F), is_lit ? colours::text : shadow);
  canvas.AddCircleFilled(at, radius, colours::kept);
  ImGui::PushFont(bold_font(), 12);
  const ImVec2 size = ImGui::CalcTextSize(letter);
  canvas.AddText({std::round(at.x - size.x / 2), std::round(at.y - size.y / 2)}, colours::bar, letter);
  ImGui::PopFont();
  if (*letter != '\0') return;
  const auto point = [&](float along, float aside) {
    return ImVec2(at.x + dp(along * ahead.x - aside * ahead.y), at.y + dp(along * ahead.y + aside * ahead.x));
  };
  canvas.AddLine(point(-6, 0), point(1, 0), colours::bar, dp(2));
  canvas.AddTriangleFilled(point(7, 0), point(0, 4.5F), point(0, -4.5F), colours::bar);
}

}  // namespace

std::optional<std::array<glm::dvec2, 2>> SectionHandles::lay_out(const CameraRig& rig, const Renderer& renderer) {
  const bool is_free = !ImGui::GetIO().WantCaptureMouse && rig.viewport.holds(ImGui::GetMousePos());
  if (!is_free ||
      !(start_ ? ImGui::IsMouseReleased(ImGuiMouseButton_Left) : ImGui::IsMouseClicked(ImGuiMouseButton_Left)))
    return std::nullopt;
  const glm::dvec3 position = rig.camera.unproject(rig.viewport.size, rig.viewport.pixel_at(ImGui::GetMousePos()),
                                                   pick_at_cursor(rig.viewport, renderer).value_or(Pick{}).ahead);
  if (!start_) start_ = position;
  std::array<glm::dvec2, 2> ends{*start_ * section_axes(rig.camera.up_axis),
                                 position * section_axes(rig.camera.up_axis)};
  const double pixel = pixel_length(rig);
  if (glm::distance(ends[0], ends[1]) < dp(shortest_line) * pixel) return std::nullopt;
  for (glm::dvec2& end : ends) end = {rounded_to(end.x, pixel), rounded_to(end.y, pixel)};
  start_.reset();
  return ends;
}

bool SectionHandles::update(Section& section, const Bounds& extent, const CameraRig& rig, bool can_grab) {
  if (section.level || !ImGui::IsMouseDown(ImGuiMouseButton_Left)) grip_.reset();
  const auto aim = aimed_at(rig, extent.max[2]);
  if (grip_) {
    if (!aim || !ImGui::IsMousePosValid() || !ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) return true;
    const double pixel = pixel_length(rig);
    const double share = handles.at(grip_->handle).share;
    Section moved = grip_->section;
    for (int axis = 0; axis < 2; ++axis) {
      const double shift = rounded_to((*aim - grip_->at)[axis], pixel);
      moved.from[axis] += share < 1 ? shift : 0;
      moved.to[axis] += share > 0 ? shift : 0;
    }
    if (moved.length() > pixel) section = tidied(moved);
    return true;
  }
  hovered_.reset();
  const bool is_free = !ImGui::GetIO().WantCaptureMouse && rig.viewport.holds(ImGui::GetMousePos());
  if (section.level || !can_grab || !is_free || !aim) return false;
  float least = dp(grab_radius);
  for (std::size_t i = 0; i < handles.size(); ++i) {
    const float distance = from_mouse(spot_of(rig, position_of(handles[i], section, extent, rig.camera.up_axis)));
    if (distance < least) hovered_ = i;
    least = std::min(least, distance);
  }
  if (!hovered_) return false;
  ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) grip_ = {*hovered_, section, *aim};
  return true;
}

void SectionHandles::draw(const CameraRig& rig) const {
  const auto spot = start_ ? spot_of(rig, *start_) : std::nullopt;
  if (!spot) return;
  if (ImGui::IsMousePosValid()) draw_line(*spot, ImGui::GetMousePos());
  draw_knob(*spot, handles[0].letter, {}, false);
}

void SectionHandles::draw(const Section& section, const Bounds& extent, const CameraRig& rig,
                          std::optional<double> chainage) const {
  const Camera& camera = rig.camera;
  const double half = section.thickness / 2;
  if (section.level)
    return draw_box(section, {extent.min[0], extent.min[1], -half}, {extent.max[0], extent.max[1], half}, rig);
  draw_box(section, {0, extent.min[2], -half}, {section.length(), extent.max[2], half}, rig);

  if (chainage && *chainage >= 0 && *chainage <= section.length()) {
    if (const auto spot = spot_of(rig, position_at(section, camera.up_axis, {*chainage, extent.max[2], 0}))) {
      ImGui::GetBackgroundDrawList()->AddCircleFilled(*spot, dp(5.5F), shadow);
      ImGui::GetBackgroundDrawList()->AddCircleFilled(*spot, dp(4), colours::accent);
    }
  }
  const glm::dvec3 ahead = position_at(section, camera.up_axis, {0, 0, 1}) - position_at(section, camera.up_axis, {});
  const glm::vec2 way(glm::dot(ahead, camera.right()), -glm::dot(ahead, camera.up()));
  for (std::size_t i = 0; i < handles.size(); ++i) {
    const auto spot = spot_of(rig, position_of(handles[i], section, extent, camera.up_axis));
    if (!spot) continue;
    draw_knob(*spot, handles[i].letter, way / std::max(glm::length(way), 1e-6F), hovered_ == i);
    ui_report::note(handles[i].name, *spot, *spot);
  }
}

}  // namespace cloudsieve

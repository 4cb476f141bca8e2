#include "viewer/tools/outline_handles.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "pipeline/value_text.hpp"
#include "pipeline/volume_text.hpp"
#include "viewer/app/interface.hpp"
#include "viewer/tools/navigation.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

// In dp.
constexpr float grab_radius = 10;
constexpr float shortest_split_edge = 44;

glm::dvec2 plan_of(const std::array<double, 2>& corner) { return {corner[0], corner[1]}; }

float gap_between(ImVec2 a, ImVec2 b) { return std::hypot(a.x - b.x, a.y - b.y); }

/// The x and y at which a spot's ray comes to this height. A ray that is almost level has none.
std::optional<glm::dvec2> at_height(const CameraRig& rig, ImVec2 spot, double height) {
  const glm::dvec2 pixel = rig.viewport.pixel_at(spot);
  const glm::dvec3 start = rig.camera.unproject(rig.viewport.size, pixel, 0);
  const glm::dvec3 ray = rig.camera.unproject(rig.viewport.size, pixel, rig.camera.distance) - start;
  if (std::abs(ray.z) < 0.05 * glm::length(ray)) return std::nullopt;
  return glm::dvec2(start + ray * (height - start.z) / ray.z);
}

/// On the points under the mouse, or else at this height.
std::optional<glm::dvec2> under_mouse(const CameraRig& rig, const Renderer& renderer, double height) {
  const ImVec2 mouse = ImGui::GetMousePos();
  const auto pick = pick_at_cursor(rig.viewport, renderer);
  if (!pick) return at_height(rig, mouse, height);
  return glm::dvec2(rig.camera.unproject(rig.viewport.size, rig.viewport.pixel_at(mouse), pick->ahead));
}

}  // namespace

std::array<double, 2> corner_at(glm::dvec2 place, const Layer& layer, double cell) {
  // Near the horizon a pixel is miles, and every cell within the outline is visited.
  const Bounds bounds = layer.placed(framed_bounds(*layer.pipeline, std::nullopt));
  const glm::dvec2 low = vector_of(bounds.min);
  const glm::dvec2 high = vector_of(bounds.max);
  const double margin = glm::distance(low, high) / 4;
  place = glm::clamp(place, low - margin, high + margin);
  const double step = round_step(std::max(cell, 1e-9) / 20);
  return {tidy_length(std::round(place.x / step) * step), tidy_length(std::round(place.y / step) * step)};
}

std::vector<OutlineHandles::Handle> OutlineHandles::handles_of(const LayerEditor& editor, const VolumeMaps& maps) {
  const CameraRig& rig = editor.rig;
  const double pixel = rig.camera.pixel_length(rig.viewport.size, rig.camera.distance);
  std::vector<Handle> handles;
  for (std::size_t index = 0; index < editor.layer.volumes.size(); ++index) {
    const Outline& outline = editor.layer.volumes[index].spec.outline;
    const VolumeMap* map = maps.find(editor.layer, index);
    if (map == nullptr || outline.empty()) continue;
    const auto add = [&](Handle::Kind kind, std::size_t corner, glm::dvec2 plan) {
      const glm::dvec3 place = map->place_at(plan);
      if (const auto at = rig.camera.project(rig.viewport.size, place))
        handles.push_back({kind, index, corner, place, rig.viewport.place_of(*at)});
    };
    add(Handle::Kind::middle, 0, middle_of(outline));
    for (std::size_t i = 0; i < outline.size() && index == editor.focus.volume; ++i) {
      const glm::dvec2 from = plan_of(outline[i]);
      const glm::dvec2 to = plan_of(outline[(i + 1) % outline.size()]);
      add(Handle::Kind::corner, i, from);
      if (outline.size() < max_outline_corners &&
          glm::distance(from, to) > pixel * dp(shortest_split_edge) * rig.viewport.density)
        add(Handle::Kind::edge, i, (from + to) / 2.0);
    }
  }
  return handles;
}

void OutlineHandles::grab(const LayerEditor& editor, Handle handle) {
  editor.focus.volume = handle.volume;
  VolumeSpec& spec = editor.layer.volumes[handle.volume].spec;
  const auto corner = spec.outline.begin() + static_cast<std::ptrdiff_t>(handle.corner);
  if (handle.kind == Handle::Kind::corner && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
    if (spec.outline.size() > 3) spec.outline.erase(corner);
    return;
  }
  grabbed_ = spec.outline;
  if (handle.kind == Handle::Kind::edge) {
    grabbed_.insert(grabbed_.begin() + static_cast<std::ptrdiff_t>(++handle.corner), std::array<double, 2>{});
    handle.kind = Handle::Kind::corner;
  }
  held_ = handle;
}

void OutlineHandles::drag(const LayerEditor& editor, const Renderer& renderer, const Handle& handle) const {
  VolumeSpec& spec = editor.layer.volumes[handle.volume].spec;
  Outline outline = grabbed_;
  if (handle.kind == Handle::Kind::corner) {
    const auto place = under_mouse(editor.rig, renderer, handle.place.z);
    if (!place) return;
    outline[handle.corner] = corner_at(*place, editor.layer, spec.cell);
  } else {
    const auto from = at_height(editor.rig, ImGui::GetIO().MouseClickedPos[ImGuiMouseButton_Left], handle.place.z);
    const auto to = at_height(editor.rig, ImGui::GetMousePos(), handle.place.z);
    if (!from || !to) return;
    for (auto& corner : outline) corner = corner_at(plan_of(corner) + *to - *from, editor.layer, spec.cell);
  }
  spec.outline = std::move(outline);
}

bool OutlineHandles::update(const LayerEditor& editor, const VolumeMaps& maps, const Renderer& renderer,
                            bool can_grab) {
  const ImGuiIO& io = ImGui::GetIO();
  // An undo may have taken it away.
  if (held_ && held_->volume >= editor.layer.volumes.size()) held_.reset();
  if (held_) {
    const bool has_left = io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] > dp(click_slack) * dp(click_slack);
    if (has_left && (io.MouseDelta.x != 0 || io.MouseDelta.y != 0)) drag(editor, renderer, *held_);
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) held_.reset();
    return true;
  }
  hovered_.reset();
  float nearest = can_grab ? dp(grab_radius) : 0;
  for (const Handle& handle : handles_of(editor, maps)) {
    if (gap_between(handle.spot, io.MousePos) >= nearest) continue;
    nearest = gap_between(handle.spot, io.MousePos);
    hovered_ = handle;
  }
  if (hovered_ && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) grab(editor, *hovered_);
  return hovered_.has_value();
}

void OutlineHandles::draw(const LayerEditor& editor, const VolumeMaps& maps) const {
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  const std::optional<Handle>& lit = held_ ? held_ : hovered_;
  for (const auto& [kind, volume, corner, place, spot] : handles_of(editor, maps)) {
    const bool is_lit = lit && lit->kind == kind && lit->volume == volume && lit->corner == corner;
    const float radius = dp(is_lit ? 6.5F : kind == Handle::Kind::edge ? 3 : 4.5F);
    canvas.AddCircleFilled(spot, radius + dp(1.5F), IM_COL32(0, 0, 0, 170));
    canvas.AddCircleFilled(spot, radius,
                           kind == Handle::Kind::edge || volume != editor.focus.volume ? colours::text : colours::kept);
    ui_report::note(kind == Handle::Kind::middle
                        ? fmt::format("volume middle {}", volume + 1)
                        : fmt::format("volume {} {}", kind == Handle::Kind::edge ? "edge" : "corner", corner + 1),
                    spot, spot);
  }
}

}  // namespace cloudsieve

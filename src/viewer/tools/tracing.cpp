#include "viewer/tools/tracing.hpp"

#include <cmath>
#include <utility>

#include "viewer/app/interface.hpp"

namespace cloudsieve {
namespace {

/// In dp: between the corners of a freehand line, and from an end for a click to finish there.
constexpr float corner_gap = 8;
/// A step's list holds 2,048 numbers.
constexpr std::size_t max_corners = 1000;

}  // namespace

std::optional<std::vector<glm::dvec2>> Tracing::update(const Chart& chart, Kind kind, bool can_start) {
  if (std::exchange(kind_, kind) != kind) corners_.clear();
  const bool is_outline = kind == Kind::outline;
  const std::size_t fewest = is_outline ? 3 : 2;
  const ImVec2 mouse = ImGui::GetMousePos();
  const auto is_at = [&](glm::dvec2 corner) {
    const ImVec2 spot = chart.spot_of(corner);
    return std::hypot(spot.x - mouse.x, spot.y - mouse.y) < dp(corner_gap);
  };
  const bool presses = can_start && ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  if (presses) {
    if (corners_.size() >= fewest && (is_at(corners_.back()) || (is_outline && is_at(corners_.front()))))
      return std::exchange(corners_, {});
    is_held_ = true;
    is_one_drag_ = corners_.empty();
  }
  const bool lets_go = is_held_ && !ImGui::IsMouseDown(ImGuiMouseButton_Left);
  const bool follows = is_held_ && (is_outline || presses || lets_go);
  if (follows && ImGui::IsMousePosValid() && (corners_.empty() || !is_at(corners_.back())))
    corners_.push_back(chart.place_at(mouse));
  if (lets_go) is_held_ = false;
  const bool ends =
      (lets_go && is_one_drag_) || Interface::was_pressed(GLFW_KEY_ENTER) || corners_.size() >= max_corners;
  if (!ends || corners_.size() < fewest) return std::nullopt;
  is_held_ = false;
  return std::exchange(corners_, {});
}

std::vector<ImVec2> Tracing::spots(const Chart& chart) const {
  std::vector<ImVec2> spots;
  spots.reserve(corners_.size() + 1);
  for (const glm::dvec2 corner : corners_) spots.push_back(chart.spot_of(corner));
  const bool is_freehand = is_held_ && kind_ == Kind::outline;
  if (!spots.empty() && !is_freehand && ImGui::IsMousePosValid()) spots.push_back(ImGui::GetMousePos());
  return spots;
}

void Tracing::draw(const Chart& chart, ImU32 colour) const {
  const std::vector<ImVec2> line = spots(chart);
  if (line.empty()) return;
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  for (const auto& [ink, width] : {std::pair{IM_COL32(0, 0, 0, 150), 4.0F}, {colours::text, 2.0F}}) {
    canvas.AddPolyline(line.data(), static_cast<int>(line.size()), ink, kind_ == Kind::outline ? ImDrawFlags_Closed : 0,
                       dp(width));
  }
  canvas.AddCircleFilled(line[0], dp(6), colour);
}

}  // namespace cloudsieve

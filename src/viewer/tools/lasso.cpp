#include "viewer/tools/lasso.hpp"

#include <glm/geometric.hpp>

#include "viewer/app/interface.hpp"

namespace cloudsieve {
namespace {

/// In dp: between the corners of a freehand line, and from the first corner for a click to close the outline.
constexpr float corner_gap = 8;
/// A step's list holds 2,048 numbers.
constexpr std::size_t max_corners = 1000;

}  // namespace

void Lasso::update(Workspace& workspace, bool can_start) {
  if (workspace.tool != Tool::lasso) {
    *this = {};
    return;
  }
  const glm::dvec2 mouse = workspace.viewport.pixel_at(ImGui::GetMousePos());
  const auto is_at = [&](glm::dvec2 corner) {
    return glm::distance(corner, mouse) < dp(corner_gap) * workspace.viewport.density;
  };
  if (can_start && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    if (corners_.size() >= 3 && (is_at(corners_.front()) || is_at(corners_.back()))) return finish(workspace);
    is_held_ = true;
    is_freehand_ = corners_.empty();
  }
  if (is_held_ && ImGui::IsMousePosValid() && (corners_.empty() || !is_at(corners_.back()))) corners_.push_back(mouse);
  const bool lets_go = is_held_ && !ImGui::IsMouseDown(ImGuiMouseButton_Left);
  if (lets_go) is_held_ = false;
  const bool closes =
      (lets_go && is_freehand_) || Interface::was_pressed(GLFW_KEY_ENTER) || corners_.size() >= max_corners;
  if (closes && corners_.size() >= 3) finish(workspace);
}

void Lasso::finish(Workspace& workspace) {
  std::string argument;
  for (const glm::dvec2 corner : corners_) argument += fmt::format("{:.6g},{:.6g},", corner.x, corner.y);
  *this = {};
  argument.back() = ':';
  auto rows = workspace.camera.rows(workspace.viewport.size, glm::dvec3(0));
  if (!workspace.camera.perspective) rows[2] = {0, 0, 0, 1};
  for (const glm::dvec4 row : rows) argument += fmt::format("{},{},{},{},", row.x, row.y, row.z, row.w);
  argument.pop_back();
  workspace.tool = Tool::inspect;
  workspace.add_step(parse_step("lasso", argument));
}

void Lasso::draw(const Workspace& workspace) const {
  if (corners_.empty()) return;
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  for (const auto& [colour, width] : {std::pair{IM_COL32(0, 0, 0, 150), 4.0F}, {colours::text, 2.0F}}) {
    for (const glm::dvec2 corner : corners_) canvas.PathLineTo(workspace.viewport.place_of(corner));
    if (!is_held_ && ImGui::IsMousePosValid()) canvas.PathLineTo(ImGui::GetMousePos());
    canvas.PathStroke(colour, ImDrawFlags_Closed, dp(width));
  }
  canvas.AddCircleFilled(workspace.viewport.place_of(corners_[0]), dp(6), colours::kept);
}

}  // namespace cloudsieve

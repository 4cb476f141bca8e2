#include "viewer/tools/lasso.hpp"

#include <glm/geometric.hpp>

#include "render/point_passes.hpp"
#include "viewer/app/interface.hpp"

namespace cloudsieve {
namespace {

/// In dp: between the corners of a freehand line, and from the first corner for a click to close the outline.
constexpr float corner_gap = 8;
/// A step's list holds 2,048 numbers.
constexpr std::size_t max_corners = 1000;

}  // namespace

void Lasso::update(const LayerEditor& editor, bool can_start) {
  if (editor.focus.tool != Tool::lasso) {
    *this = {};
    return;
  }
  const glm::dvec2 mouse = editor.rig.viewport.pixel_at(ImGui::GetMousePos());
  const auto is_at = [&](glm::dvec2 corner) {
    return glm::distance(corner, mouse) < dp(corner_gap) * editor.rig.viewport.density;
  };
  if (can_start && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    if (corners_.size() >= 3 && (is_at(corners_.front()) || is_at(corners_.back()))) return finish(editor);
    is_held_ = true;
    is_freehand_ = corners_.empty();
  }
  if (is_held_ && ImGui::IsMousePosValid() && (corners_.empty() || !is_at(corners_.back()))) corners_.push_back(mouse);
  const bool lets_go = is_held_ && !ImGui::IsMouseDown(ImGuiMouseButton_Left);
  if (lets_go) is_held_ = false;
  const bool closes =
      (lets_go && is_freehand_) || Interface::was_pressed(GLFW_KEY_ENTER) || corners_.size() >= max_corners;
  if (closes && corners_.size() >= 3) finish(editor);
}

void Lasso::finish(const LayerEditor& editor) {
  std::string argument;
  for (const glm::dvec2 corner : corners_) argument += fmt::format("{:.6g},{:.6g},", corner.x, corner.y);
  *this = {};
  argument.back() = ':';
  auto rows = rows_for(editor.layer, editor.rig.camera, editor.rig.viewport.size, glm::dvec3(0));
  if (!editor.rig.camera.perspective) rows[2] = {0, 0, 0, 1};
  for (const glm::dvec4 row : rows) argument += fmt::format("{},{},{},{},", row.x, row.y, row.z, row.w);
  argument.pop_back();
  editor.focus.tool = Tool::inspect;
  editor.add_step(parse_step("lasso", argument));
}

void Lasso::draw(const LayerEditor& editor) const {
  if (corners_.empty()) return;
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  for (const auto& [colour, width] : {std::pair{IM_COL32(0, 0, 0, 150), 4.0F}, {colours::text, 2.0F}}) {
    for (const glm::dvec2 corner : corners_) canvas.PathLineTo(editor.rig.viewport.place_of(corner));
    if (!is_held_ && ImGui::IsMousePosValid()) canvas.PathLineTo(ImGui::GetMousePos());
    canvas.PathStroke(colour, ImDrawFlags_Closed, dp(width));
  }
  canvas.AddCircleFilled(editor.rig.viewport.place_of(corners_[0]), dp(6), colours::kept);
}

}  // namespace cloudsieve

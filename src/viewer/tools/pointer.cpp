#include "viewer/tools/pointer.hpp"

#include <glm/geometric.hpp>

#include "viewer/app/interface.hpp"

namespace cloudsieve {
namespace {

void ring(const Workspace& workspace, glm::dvec3 point, ImU32 colour) {
  const auto pixel = workspace.camera.project(workspace.viewport.size, point);
  if (!pixel) return;
  const ImVec2 at = workspace.viewport.place_of(*pixel);
  ImGui::GetBackgroundDrawList()->AddCircle(at, dp(8), IM_COL32(0, 0, 0, 170), 0, dp(4));
  ImGui::GetBackgroundDrawList()->AddCircle(at, dp(8), colour, 0, dp(2));
}

/// Brings the point under the cursor to the middle, at half its distance.
void focus(Workspace& workspace, const Renderer& renderer) {
  const auto pick = pick_at_cursor(workspace, renderer);
  if (!pick) return;
  const Camera& camera = workspace.camera;
  workspace.fly_to(vector_of(facts_of(workspace.shown(), pick->point).position),
                   0.5 * (camera.distance + (camera.perspective ? pick->ahead : 0)));
}

}  // namespace

void Pointer::click(Workspace& workspace, const Renderer& renderer) {
  const auto pick = pick_at_cursor(workspace, renderer);
  const auto facts = pick ? std::optional(facts_of(workspace.pipeline(), pick->point)) : std::nullopt;
  if (workspace.tool == Tool::inspect) {
    inspected_before_ = std::exchange(workspace.inspected, facts);
    if (!facts) workspace.selected.reset();
    return;
  }
  if (!facts || (!pending_.empty() && pending_.back() == vector_of(facts->position))) return;
  pending_.push_back(vector_of(facts->position));
  if (pending_.size() == (workspace.tool == Tool::angle ? 3 : 2))
    workspace.measurements.push_back(std::exchange(pending_, {}));
}

void Pointer::update(Workspace& workspace, const Renderer& renderer) {
  if (!workspace.is_ready()) workspace.tool = Tool::inspect;
  if (std::exchange(last_tool_, workspace.tool) != workspace.tool) pending_.clear();
  if (!workspace.has_cloud()) return;
  const bool over_picture = !ImGui::GetIO().WantCaptureMouse && workspace.viewport.holds(ImGui::GetMousePos());
  const bool is_lasso = workspace.tool == Tool::lasso;
  const bool on_handle =
      handles_.update(workspace, over_picture && workspace.tool == Tool::inspect && !navigation_.pivot());
  const bool has_left_button = !on_handle && !is_lasso;
  navigation_.update(workspace, renderer, over_picture, has_left_button);

  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    may_be_click_ = over_picture && has_left_button;
    if (may_be_click_ && workspace.tool == Tool::inspect && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
      focus(workspace, renderer);
      workspace.inspected = inspected_before_;
      may_be_click_ = false;
    }
  }
  if (ImGui::IsMouseDragging(ImGuiMouseButton_Left, dp(click_slack))) may_be_click_ = false;
  if (ImGui::IsMouseReleased(ImGuiMouseButton_Left) && std::exchange(may_be_click_, false) && workspace.is_ready())
    click(workspace, renderer);
  const ImVec2 moved = ImGui::GetIO().MouseDelta;
  const bool is_aiming =
      over_picture && !ImGui::IsAnyMouseDown() && (workspace.tool == Tool::distance || workspace.tool == Tool::angle);
  if (!is_aiming || moved.x != 0 || moved.y != 0) {
    const auto pick = is_aiming ? pick_at_cursor(workspace, renderer) : std::nullopt;
    aimed_ = pick ? std::optional(vector_of(facts_of(workspace.pipeline(), pick->point).position)) : std::nullopt;
  }
  lasso_.update(workspace, over_picture);
  draw(workspace);
}

void Pointer::draw(Workspace& workspace) const {
  const Viewport& viewport = workspace.viewport;
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  canvas.PushClipRect(viewport.min(), viewport.max());
  if (workspace.tool == Tool::inspect) handles_.draw(workspace);
  lasso_.draw(workspace);
  for (const glm::dvec3 point : pending_) {
    ring(workspace, point, colours::text);
    if (const auto pixel = workspace.camera.project(viewport.size, point)) canvas.PathLineTo(viewport.place_of(*pixel));
  }
  if (viewport.holds(ImGui::GetMousePos())) canvas.PathLineTo(ImGui::GetMousePos());
  canvas.PathStroke(colours::text, 0, dp(1.5F));
  if (workspace.inspected && workspace.is_ready())
    ring(workspace, vector_of(workspace.inspected->position), colours::text);
  if (aimed_) ring(workspace, *aimed_, colours::kept);
  if (const auto pivot = navigation_.pivot()) ring(workspace, *pivot, colours::accent);
  canvas.PopClipRect();
}

}  // namespace cloudsieve

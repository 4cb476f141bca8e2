#include "viewer/tools/pointer.hpp"

#include <glm/geometric.hpp>

#include "viewer/app/interface.hpp"

namespace cloudsieve {
namespace {

constexpr std::string_view missed = "There is no point there. A ring shows the one that a click will take";

void ring(const CameraRig& rig, glm::dvec3 point, ImU32 colour) {
  const auto pixel = rig.camera.project(rig.viewport.size, point);
  if (!pixel) return;
  const ImVec2 at = rig.viewport.place_of(*pixel);
  ImGui::GetBackgroundDrawList()->AddCircle(at, dp(8), IM_COL32(0, 0, 0, 170), 0, dp(4));
  ImGui::GetBackgroundDrawList()->AddCircle(at, dp(8), colour, 0, dp(2));
}

bool is_over(const Viewport& viewport) {
  return !ImGui::GetIO().WantCaptureMouse && viewport.holds(ImGui::GetMousePos());
}

std::optional<InspectedPoint> point_at_cursor(const Viewport& viewport, const Renderer& renderer,
                                              bool with_cluster = false) {
  const auto pick = pick_at_cursor(viewport, renderer);
  if (!pick) return std::nullopt;
  const PointFacts facts = facts_of(*pick->layer->pipeline, pick->point);
  return InspectedPoint{facts, point_on(*pick->layer, vector_of(facts.position)),
                        with_cluster ? cluster_of(*pick->layer->pipeline, pick->point) : std::nullopt};
}

/// Brings the point under the cursor to the middle, at half its distance.
void close_in(CameraRig& rig, const Renderer& renderer) {
  const auto point = point_at_cursor(rig.viewport, renderer);
  if (!point) return;
  const Camera& camera = rig.camera;
  const double ahead = camera.perspective ? glm::dot(point->place.position - camera.target, camera.forward()) : 0;
  rig.fly_to(point->place.position, 0.5 * (camera.distance + ahead));
}

}  // namespace

void Pointer::click(const LayerEditor& editor, std::vector<Measurement>& measurements, const Viewport& viewport,
                    const Renderer& renderer) {
  Focus& focus = editor.focus;
  const auto point = point_at_cursor(viewport, renderer, focus.tool == Tool::inspect);
  if (focus.tool == Tool::inspect || focus.tool == Tool::classify || focus.tool == Tool::volume) {
    inspected_before_ = std::exchange(focus.inspected, point);
    if (!point) focus.step.reset();
    return;
  }
  if (editor.notice.text == missed) editor.notice = {};
  if (!point) editor.notice = {std::string(missed)};
  if (!point || (!pending_.empty() && pending_.back() == point->place)) return;
  // A second click on one layer corrects the first.
  if (focus.tool == Tool::align && !pending_.empty() && pending_[0].layer == point->place.layer) pending_.clear();
  pending_.push_back(point->place);
  if (pending_.size() < (focus.tool == Tool::angle ? 3 : 2)) return;
  (focus.tool == Tool::align ? pair_.emplace() : measurements.emplace_back()) = std::exchange(pending_, {});
}

void Pointer::look_around(CameraRig& rig, const Renderer& renderer) {
  pending_.clear();
  lasso_ = {};
  const bool over_picture = is_over(rig.viewport);
  navigation_.update(rig, renderer, over_picture, true);
  if (over_picture && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) close_in(rig, renderer);
}

void Pointer::update(const LayerEditor& editor, std::vector<Measurement>& measurements, const Renderer& renderer,
                     bool is_taken) {
  CameraRig& rig = editor.rig;
  const Tool tool = editor.focus.tool;
  if (std::exchange(last_tool_, tool) != tool) pending_.clear();
  const bool over_picture = is_over(rig.viewport);
  const bool on_handle =
      handles_.update(editor, over_picture && !is_taken && tool == Tool::inspect && !navigation_.pivot());
  const bool has_left_button = !is_taken && !on_handle && tool != Tool::lasso;
  navigation_.update(rig, renderer, over_picture, has_left_button);

  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    may_be_click_ = over_picture && has_left_button;
    if (may_be_click_ && tool == Tool::inspect && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
      close_in(rig, renderer);
      editor.focus.inspected = inspected_before_;
      may_be_click_ = false;
    }
  }
  if (ImGui::IsMouseDragging(ImGuiMouseButton_Left, dp(click_slack))) may_be_click_ = false;
  if (ImGui::IsMouseReleased(ImGuiMouseButton_Left) && std::exchange(may_be_click_, false))
    click(editor, measurements, rig.viewport, renderer);
  const ImVec2 moved = ImGui::GetIO().MouseDelta;
  const bool takes_points = tool == Tool::distance || tool == Tool::angle || (tool == Tool::align && !is_taken);
  const bool is_aiming = over_picture && !ImGui::IsAnyMouseDown() && takes_points;
  if (!is_aiming || moved.x != 0 || moved.y != 0) {
    const auto point = is_aiming ? point_at_cursor(rig.viewport, renderer) : std::nullopt;
    aimed_ = point ? std::optional(point->place.position) : std::nullopt;
  }
  lasso_.update(editor, over_picture);
  draw(editor);
}

void Pointer::draw(const LayerEditor& editor) const {
  const CameraRig& rig = editor.rig;
  const Viewport& viewport = rig.viewport;
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  canvas.PushClipRect(viewport.min(), viewport.max());
  if (editor.focus.tool == Tool::inspect) handles_.draw(editor);
  lasso_.draw(editor);
  for (const MeasuredPoint& point : pending_) ring(rig, point.position, colours::text);
  for (const MeasuredPoint& point : pending_) {
    if (const auto pixel = rig.camera.project(viewport.size, point.position))
      canvas.PathLineTo(viewport.place_of(*pixel));
  }
  if (viewport.holds(ImGui::GetMousePos())) canvas.PathLineTo(ImGui::GetMousePos());
  canvas.PathStroke(colours::text, 0, dp(1.5F));
  if (editor.focus.inspected) ring(rig, editor.focus.inspected->place.position, colours::text);
  if (aimed_) ring(rig, *aimed_, colours::kept);
  if (const auto pivot = navigation_.pivot()) ring(rig, *pivot, colours::accent);
  canvas.PopClipRect();
}

}  // namespace cloudsieve

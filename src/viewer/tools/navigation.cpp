#include "viewer/tools/navigation.hpp"

#include <imgui_internal.h>

#include <cmath>
#include <glm/geometric.hpp>

#include "viewer/app/interface.hpp"

namespace cloudsieve {
namespace {

constexpr double radians_per_dp = 0.006;
constexpr double zoom_per_notch = 0.8;
constexpr float pick_radius = 12;
/// In distances to the target a second.
constexpr double flying_speed = 0.6;

/// Closes most of the gap in a quarter of a second, and ends exactly there.
void fly(CameraRig& rig) {
  Camera& camera = rig.camera;
  const Camera& end = *rig.destination;
  const double share = 1 - std::exp(-10.0 * std::min(ImGui::GetIO().DeltaTime, 0.1F));
  camera.target += share * (end.target - camera.target);
  camera.distance += share * (end.distance - camera.distance);
  if (glm::distance(camera.target, end.target) + std::abs(camera.distance - end.distance) > 2e-3 * end.distance) return;
  camera.target = end.target;
  camera.distance = end.distance;
  rig.destination.reset();
}

}  // namespace

std::optional<Pick> pick_at_cursor(const Viewport& viewport, const Renderer& renderer) {
  // A moving picture may have been drawn smaller.
  const double scale = static_cast<double>(renderer.size().height) / viewport.size.height;
  return renderer.pick(scale * viewport.pixel_at(ImGui::GetMousePos()),
                       static_cast<int>(scale * dp(pick_radius) * viewport.density));
}

void Navigation::fly_by_keys(CameraRig& rig) {
  const ImGuiIO& io = ImGui::GetIO();
  const auto held = [](int more, int less) {
    return (Interface::is_held(more) ? 1.0 : 0) - (Interface::is_held(less) ? 1.0 : 0);
  };
  const glm::dvec3 keys(held(GLFW_KEY_D, GLFW_KEY_A), held(GLFW_KEY_E, GLFW_KEY_Q), held(GLFW_KEY_W, GLFW_KEY_S));
  // The first frame of a press may follow a long sleep.
  const bool was_flying =
      std::exchange(is_flying_, keys != glm::dvec3(0) && !io.WantTextInput && ImGui::GetTopMostPopupModal() == nullptr);
  if (!is_flying_) return;
  Camera& camera = rig.camera;
  const double share = flying_speed * (io.KeyShift ? 4 : 1) * (was_flying ? std::min(io.DeltaTime, 0.1F) : 0.02);
  const bool is_plan = std::abs(glm::dot(camera.forward(), camera.zenith())) > 0.99;
  camera.target +=
      share * camera.distance * (keys.x * camera.right() + keys.y * (is_plan ? camera.up() : camera.zenith()));
  if (camera.perspective) {
    camera.target += share * camera.distance * keys.z * camera.forward();
  } else {
    camera.zoom(camera.target, std::exp(-share * keys.z));
  }
}

void Navigation::update(CameraRig& rig, const Renderer& renderer, bool over_picture, bool has_left_button) {
  const ImGuiIO& io = ImGui::GetIO();
  fly_by_keys(rig);
  if (drag_ == Drag::orbit || drag_ == Drag::pan || io.MouseWheel != 0 || is_flying_) rig.destination.reset();
  if (rig.destination) fly(rig);
  Camera& camera = rig.camera;
  const Viewport& viewport = rig.viewport;
  const glm::dvec2 cursor = ImGui::IsMousePosValid() ? viewport.pixel_at(io.MousePos) : last_cursor_;

  const bool left = has_left_button && ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  if (over_picture &&
      (left || ImGui::IsMouseClicked(ImGuiMouseButton_Right) || ImGui::IsMouseClicked(ImGuiMouseButton_Middle))) {
    drag_ = left && !io.KeyShift ? Drag::pressed : Drag::pan;
    const auto pick = pick_at_cursor(viewport, renderer);
    grabbed_ahead_ = pick ? pick->ahead : 0;
    pivot_ = pick ? camera.unproject(viewport.size, cursor, pick->ahead) : camera.target;
    last_cursor_ = cursor;
  }
  // A click that wavers is still a click.
  if (drag_ == Drag::pressed && ImGui::IsMouseDragging(ImGuiMouseButton_Left, dp(click_slack))) drag_ = Drag::orbit;
  if (drag_ == Drag::orbit || drag_ == Drag::pan) {
    const glm::dvec2 moved = cursor - std::exchange(last_cursor_, cursor);
    const glm::dvec2 turn = -moved * radians_per_dp / (dp(1) * viewport.density);
    if (moved != glm::dvec2(0))
      drag_ == Drag::orbit ? camera.orbit(pivot_, turn.x, turn.y) : camera.pan(viewport.size, moved, grabbed_ahead_);
  }
  if (!ImGui::IsAnyMouseDown()) drag_ = Drag::none;

  if (over_picture && io.MouseWheel != 0) {
    const double ahead = pick_at_cursor(viewport, renderer).value_or(Pick{}).ahead;
    camera.zoom(camera.unproject(viewport.size, cursor, ahead), std::pow(zoom_per_notch, io.MouseWheel));
  }
}

}  // namespace cloudsieve

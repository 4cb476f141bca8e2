#include "viewer/navigation.hpp"

#include <cmath>
#include <glm/geometric.hpp>

#include "viewer/interface.hpp"

namespace cloudsieve {
namespace {

constexpr double radians_per_dp = 0.006;
constexpr double zoom_per_notch = 0.8;
constexpr int pick_radius = 12;

/// Closes most of the gap in a quarter of a second, and ends exactly there.
void fly(Workspace& workspace) {
  Camera& camera = workspace.camera;
  const Camera& end = *workspace.destination;
  const double share = 1 - std::exp(-10.0 * std::min(ImGui::GetIO().DeltaTime, 0.1F));
  camera.target += share * (end.target - camera.target);
  camera.distance += share * (end.distance - camera.distance);
  if (glm::distance(camera.target, end.target) + std::abs(camera.distance - end.distance) > 2e-3 * end.distance) return;
  camera.target = end.target;
  camera.distance = end.distance;
  workspace.destination.reset();
}

}  // namespace

void Navigation::update(Workspace& workspace, const Renderer& renderer) {
  const ImGuiIO& io = ImGui::GetIO();
  if (drag_ != Drag::none || io.MouseWheel != 0) workspace.destination.reset();
  if (workspace.destination) fly(workspace);
  Camera& camera = workspace.camera;
  const Size size = workspace.size;
  const double density = io.DisplayFramebufferScale.x;
  const bool over_picture = !io.WantCaptureMouse && ImGui::IsMousePosValid();
  // The picture fills the window's right-hand side.
  const glm::dvec2 cursor(size.width - (io.DisplaySize.x - io.MousePos.x) * density,
                          size.height - io.MousePos.y * density);
  const auto ahead_of_cursor = [&] { return renderer.pick(cursor, pick_radius).value_or(Pick{}).ahead; };

  const bool left = ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  if (over_picture &&
      (left || ImGui::IsMouseClicked(ImGuiMouseButton_Right) || ImGui::IsMouseClicked(ImGuiMouseButton_Middle))) {
    drag_ = left && !io.KeyShift ? Drag::orbit : Drag::pan;
    if (drag_ == Drag::pan) grabbed_ahead_ = ahead_of_cursor();
  } else if (drag_ == Drag::orbit) {
    camera.orbit(-io.MouseDelta.x * radians_per_dp / dp(1), io.MouseDelta.y * radians_per_dp / dp(1));
  } else if (drag_ == Drag::pan) {
    camera.pan(size, density * glm::dvec2(io.MouseDelta.x, -io.MouseDelta.y), grabbed_ahead_);
  }
  if (!ImGui::IsAnyMouseDown()) drag_ = Drag::none;

  if (over_picture && io.MouseWheel != 0) {
    camera.zoom(camera.unproject(size, cursor, ahead_of_cursor()), std::pow(zoom_per_notch, io.MouseWheel));
  }
}

}  // namespace cloudsieve

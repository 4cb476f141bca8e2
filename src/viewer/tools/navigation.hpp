#pragma once

#include "render/renderer.hpp"
#include "viewer/app/camera_rig.hpp"

namespace cloudsieve {

/// How far, in dp, the mouse may move during a click.
inline constexpr float click_slack = 4;

/// Moves the camera: the left button orbits about the point under the cursor, the others and Shift pan, the wheel
/// zooms to the cursor, and the keys fly.
class Navigation {
 public:
  void update(CameraRig& rig, const Renderer& renderer, bool over_picture, bool has_left_button);

  [[nodiscard]] bool is_flying() const { return is_flying_; }
  /// While orbiting.
  [[nodiscard]] std::optional<glm::dvec3> pivot() const {
    return drag_ == Drag::orbit ? std::optional(pivot_) : std::nullopt;
  }

 private:
  enum class Drag : std::uint8_t { none, pressed, orbit, pan };

  void fly_by_keys(CameraRig& rig);

  Drag drag_ = Drag::none;
  glm::dvec2 last_cursor_{0};
  glm::dvec3 pivot_{0};
  double grabbed_ahead_ = 0;  ///< How far beyond the target the point being panned lies.
  bool is_flying_ = false;
};

/// The drawn point under the cursor, or near it.
std::optional<Pick> pick_at_cursor(const Viewport& viewport, const Renderer& renderer);

}  // namespace cloudsieve

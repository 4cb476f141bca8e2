#pragma once

#include "core/section.hpp"
#include "render/renderer.hpp"
#include "viewer/app/camera_rig.hpp"

namespace cloudsieve {

/// A section in the main picture: the two clicks that lay one out, its outline, and the handles that move it.
class SectionHandles {
 public:
  /// Returns the ends of a new line, once there are both. The renderer's last picture is the rig's.
  std::optional<std::array<glm::dvec2, 2>> lay_out(const CameraRig& rig, const Renderer& renderer);
  void stop_laying_out() { start_.reset(); }

  /// `extent` is round the section's points, in its x, y and z. Returns whether a handle has the left button.
  bool update(Section& section, const Bounds& extent, const CameraRig& rig, bool can_grab);
  [[nodiscard]] bool is_dragging() const { return grip_.has_value(); }

  /// The line that is being laid out.
  void draw(const CameraRig& rig) const;
  /// `chainage` is marked on it.
  void draw(const Section& section, const Bounds& extent, const CameraRig& rig, std::optional<double> chainage) const;

 private:
  struct Grip {
    std::size_t handle;
    Section section;  ///< As it was taken hold of,
    glm::dvec2 at;    ///< and where.
  };

  std::optional<glm::dvec3> start_;
  std::optional<std::size_t> hovered_;
  std::optional<Grip> grip_;
};

}  // namespace cloudsieve

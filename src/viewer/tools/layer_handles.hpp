#pragma once

#include "viewer/tools/handle.hpp"

namespace cloudsieve {

/// Arrows and arcs in the middle of a layer, which shift and turn it. Until one is let go only the picture changes, so
/// nothing that depends on the layer is done again.
class LayerHandles {
 public:
  /// Returns whether the left button is theirs. `can_grab` is whether the mouse is free to take one.
  bool update(const LayerPtr& layer, const CameraRig& rig, bool can_grab);
  /// Gives up a drag, and leaves the layer where it was.
  void cancel();
  void draw(const Layer& layer, const CameraRig& rig) const;

 private:
  struct Drag {
    LayerPtr layer;
    Grip grip;
    glm::dvec3 pivot;
    std::string amount;  ///< In words.
  };

  static void follow_mouse(Drag& drag, const CameraRig& rig);
  static void draw_drag(const Drag& drag, const CameraRig& rig);

  std::optional<Drag> drag_;
  std::string hovered_;
};

}  // namespace cloudsieve

#pragma once

#include <optional>

#include "document/layer.hpp"
#include "viewer/app/viewport.hpp"

namespace cloudsieve {

/// The document's camera, with the part of the window that it fills and the layers that it looks at.
struct CameraRig {
  Camera& camera;
  Viewport viewport;
  Layers subject;
  std::optional<Camera> destination;  ///< Where it is flying to.

  /// Frames the kept points, or the whole clouds while none is kept.
  void fit() { fit(framed_bounds(subject)); }
  void fit(const Bounds& bounds) {
    destination.reset();
    camera.fit(bounds, viewport.size);
  }
  void look_from(View view) {
    camera.look(view);
    fit();
    // Or a handle on the top edge would lie under the view's buttons.
    if (view != View::iso) camera.distance *= 1.1;
  }
  /// At the same spot if the user had closed in on one, and otherwise at everything.
  void look_down() {
    Camera whole = camera;
    whole.fit(framed_bounds(subject), viewport.size);
    camera.distance > 0.8 * whole.distance ? look_from(View::top) : camera.look(View::top);
  }
  void fly_to(glm::dvec3 point, double distance) {
    destination = camera;
    destination->target = point;
    destination->distance = distance;
  }
};

}  // namespace cloudsieve

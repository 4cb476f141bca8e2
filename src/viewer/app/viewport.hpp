#pragma once

#include <imgui.h>

#include "document/camera.hpp"

namespace cloudsieve {

/// Where the picture lies in the window. Places are in the window's units with y down, and pixels have y up.
struct Viewport {
  ImVec2 corner;       ///< The upper left.
  double density = 1;  ///< Pixels to a unit.
  Size size{1, 1};
  glm::ivec2 lower_left{0};  ///< In the window's framebuffer.

  [[nodiscard]] ImVec2 min() const { return corner; }
  [[nodiscard]] ImVec2 max() const { return place_of({size.width, 0}); }
  [[nodiscard]] glm::dvec2 pixel_at(ImVec2 place) const {
    return {(place.x - corner.x) * density, size.height - (place.y - corner.y) * density};
  }
  [[nodiscard]] ImVec2 place_of(glm::dvec2 pixel) const {
    return {corner.x + static_cast<float>(pixel.x / density),
            corner.y + static_cast<float>((size.height - pixel.y) / density)};
  }
  [[nodiscard]] bool holds(ImVec2 place) const {
    return place.x >= corner.x && place.y >= corner.y && place.x < max().x && place.y < max().y;
  }
};

}  // namespace cloudsieve

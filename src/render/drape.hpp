#pragma once

#include <span>

#include "document/sketch.hpp"
#include "render/renderer.hpp"

namespace cloudsieve {

/// Lays maps over the points of a picture, as if they were projected straight down.
class Drape {
 public:
  /// Over the renderer's last picture, which fills this part of the bound framebuffer.
  void draw(std::span<const Sketch::Map> maps, const Renderer& renderer, glm::ivec2 lower_left, Size size);

 private:
  gl::Handle program_;  ///< Made for the first map.
  gl::Handle no_vertices_ = gl::make_vertex_array();
};

}  // namespace cloudsieve

#pragma once

#include <glm/vec2.hpp>
#include <string_view>
#include <vector>

#include "document/camera.hpp"
#include "render/glyphs.hpp"
#include "render/palette.hpp"

namespace cloudsieve {

struct Pen {
  float size;  ///< Of an em, in pixels.
  Rgba colour;
  Weight weight = Weight::regular;
};

/// Smooth lines, boxes and text, with no window or toolkit. Coordinates are pixels from the upper left corner.
class Canvas {
 public:
  Canvas();

  void box(glm::vec2 min, glm::vec2 max, Rgba colour, float rounding = 0);
  void line(glm::vec2 from, glm::vec2 to, float width, Rgba colour);
  void disc(glm::vec2 centre, float radius, Rgba colour) { box(centre - radius, centre + radius, colour, radius); }
  /// `anchor` is level with the middle of the digits, and `along` the text: 0 at its start and 1 at its end.
  void text(glm::vec2 anchor, float along, std::string_view words, const Pen& pen);
  float width_of(std::string_view words, const Pen& pen);

  /// Draws all of it into a part of the bound framebuffer, and starts afresh.
  void finish(glm::ivec2 lower_left, Size size);

 private:
  /// As shaders/canvas.vert reads it.
  struct Shape {
    glm::vec2 centre;
    glm::vec2 half;
    glm::vec2 axis{1, 0};
    glm::vec2 in_atlas{-1};  ///< Of a glyph's centre.
    float rounding = 0;
    Rgba colour;
  };

  Glyphs glyphs_;
  std::vector<Shape> shapes_;
  gl::Handle program_;
  gl::Handle buffer_ = gl::make_buffer();
  gl::Handle no_vertices_ = gl::make_vertex_array();
};

}  // namespace cloudsieve

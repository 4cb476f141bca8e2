#include "render/canvas.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <locale>
#include <string>

#include "render/shaders.hpp"

namespace cloudsieve {
namespace {

constexpr float digit_height = 0.69F;  ///< Of an em.

/// The letters up to the first byte that is not UTF-8.
std::u32string letters_of(std::string_view words) {
  std::u32string letters(words.size(), 0);
  const auto* from = reinterpret_cast<const char8_t*>(words.data());
  char32_t* end = nullptr;
  std::mbstate_t state{};
  std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic())
      .in(state, from, from + words.size(), from, letters.data(), letters.data() + letters.size(), end);
  letters.resize(end - letters.data());
  return letters;
}

int pixels_of(const Pen& pen) { return std::max(static_cast<int>(std::lround(pen.size)), 1); }

}  // namespace

Canvas::Canvas()
    : program_(gl::make_program({{GL_VERTEX_SHADER, shader_source({"canvas.vert"})},
                                 {GL_FRAGMENT_SHADER, shader_source({"canvas.frag"})}})) {}

void Canvas::box(glm::vec2 min, glm::vec2 max, Rgba colour, float rounding) {
  shapes_.push_back({.centre = 0.5F * (min + max), .half = 0.5F * (max - min), .rounding = rounding, .colour = colour});
}

void Canvas::line(glm::vec2 from, glm::vec2 to, float width, Rgba colour) {
  const float length = glm::distance(from, to);
  shapes_.push_back({.centre = 0.5F * (from + to),
                     .half = 0.5F * glm::vec2(length + width, width),
                     .axis = length > 0 ? (to - from) / length : glm::vec2(1, 0),
                     .rounding = 0.5F * width,
                     .colour = colour});
}

float Canvas::width_of(std::string_view words, const Pen& pen) {
  float width = 0;
  for (const char32_t letter : letters_of(words)) width += glyphs_.find(letter, pixels_of(pen), pen.weight).advance;
  return width;
}

void Canvas::text(glm::vec2 anchor, float along, std::string_view words, const Pen& pen) {
  glm::vec2 at = glm::round(anchor + glm::vec2(-along * width_of(words, pen), 0.5F * digit_height * pen.size));
  for (const char32_t letter : letters_of(words)) {
    const Glyph& glyph = glyphs_.find(letter, pixels_of(pen), pen.weight);
    const glm::vec2 half = 0.5F * glm::vec2(glyph.size);
    shapes_.push_back({.centre = glm::round(at) + glm::vec2(glyph.offset) + half,
                       .half = half,
                       .in_atlas = glm::vec2(glyph.place) + half,
                       .colour = pen.colour});
    at.x += glyph.advance;
  }
}

void Canvas::finish(glm::ivec2 lower_left, Size size) {
  if (shapes_.empty()) return;
  glNamedBufferData(buffer_.name(), std::ssize(shapes_) * static_cast<GLsizeiptr>(sizeof(Shape)), shapes_.data(),
                    GL_STREAM_DRAW);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer_.name());
  glBindTextureUnit(0, glyphs_.atlas());
  glViewport(lower_left.x, lower_left.y, size.width, size.height);
  glUseProgram(program_.name());
  glUniform2f(0, size.width, size.height);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  glBindVertexArray(no_vertices_.name());
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(shapes_.size()));
  glDisable(GL_BLEND);
  shapes_.clear();
  glyphs_.tidy();
}

}  // namespace cloudsieve

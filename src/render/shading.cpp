// The part of Renderer that makes the picture from the point images.

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>
#include <utility>

#include "render/renderer.hpp"
#include "render/shaders.hpp"

namespace cloudsieve {
namespace {

constexpr int box_edges = 12;
/// Every OpenGL lets a shader see 2^27 bytes of a buffer.
constexpr std::uint32_t normals_at_once = 1U << 25;

void set_colour(GLint location, Rgba colour) {
  glUniform3f(location, colour[0] / 255.0F, colour[1] / 255.0F, colour[2] / 255.0F);
}

void bind_summary(GLuint vbo) { glBindBufferRange(GL_UNIFORM_BUFFER, 0, vbo, 0, sizeof(Summary)); }

}  // namespace

void Renderer::shade(GLuint summary_vbo) {
  const Look& look = frame_.look;
  const bool has_ghost = look.ghost && !visible_.empty();
  glBindTextureUnit(0, textures().paint.name());
  glBindTextureUnit(1, textures().depth.name());
  const PointTextures& ghost = has_ghost ? targets_->ghost->textures : textures();
  glBindTextureUnit(3, ghost.depth.name());
  glBindTextureUnit(4, textures().id.name());
  glBindTextureUnit(5, ghost.paint.name());
  glBindImageTexture(0, targets_->picture.name(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
  glUseProgram(shade_program_.name());
  glUniform1f(1, look.eye_dome);
  glUniform1i(2, 1 + frame_.size.height / 1400);
  const auto length = static_cast<float>(camera_.pixel_length(frame_.size, 1));
  glUniform2f(3, camera_.perspective ? length : 0, camera_.perspective ? 0 : length);
  set_colour(4, inks_for(look.background).sky);
  set_colour(5, inks_for(look.background).ground);
  glUniform1ui(6, rejected_paint);
  set_colour(7, rejected_colour);
  glUniform1i(9, has_ghost ? 1 : 0);

  const auto summary_of = [&](const DrawnLayer* drawn) {
    return summary_vbo != 0 ? summary_vbo : drawn->layer->pipeline->results_vbo();
  };
  if (visible_.empty()) {
    bind_summary(no_summary_.name());
    run_shader(true);
  }
  for (DrawnLayer* drawn : visible_) shade_layer(*drawn, summary_of(drawn));
  glMemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT);
  draw_cluster_boxes();
  if (!look.box) return;
  for (const DrawnLayer* drawn : visible_) draw_box(*drawn->layer, summary_of(drawn));
}

void Renderer::shade_layer(DrawnLayer& drawn, GLuint summary_vbo) {
  const Layer& layer = *drawn.layer;
  const Palette& palette = palette_for(layer);
  if (std::exchange(drawn.palette, &palette) != &palette) {
    glTextureSubImage2D(drawn.palette_texture.name(), 0, 0, 0, palette.size(), 1, GL_RGBA, GL_UNSIGNED_BYTE,
                        palette.data());
  }
  bind_summary(summary_vbo);
  glBindTextureUnit(2, drawn.palette_texture.name());
  const Paint::Kind kind = layer.pipeline->colouring().kind;
  glUniform1i(0, static_cast<GLint>(blends() ? Paint::Kind::rgb : kind));
  glUniform1f(8, kind == Paint::Kind::rgb ? 1 / layer.brightness : 1);
  const Rgba tint = colour_of(layer.tint);
  glUniform4f(13, tint[0] / 255.0F, tint[1] / 255.0F, tint[2] / 255.0F, tint[3]);
  glUniform1i(14, drawn.normals ? 1 : 0);
  if (drawn.normals) return shade_by_normals(drawn, &drawn == visible_.front());
  glUniform2ui(10, drawn.first_id, layer.pipeline->cloud().layout().points);
  glUniform1i(11, visible_.size() == 1 ? 1 : 0);
  run_shader(&drawn == visible_.front());
}

void Renderer::shade_by_normals(DrawnLayer& drawn, bool with_background) {
  const glm::mat3 to_eye = glm::transpose(glm::dmat3(camera_.right(), camera_.up(), -camera_.forward())) *
                           glm::transpose(glm::inverse(glm::dmat3(drawn.layer->drawn_matrix())));
  glUniformMatrix3fv(15, 1, GL_FALSE, glm::value_ptr(to_eye));
  glUniform1i(11, 0);
  const Layout layout = drawn.layer->pipeline->cloud().layout();
  if (layout.points == 0) return run_shader(with_background);
  for (std::uint32_t segment = 0; segment < layout.segments(); ++segment) {
    for (std::uint32_t first = 0; first < layout.points_in(segment); first += normals_at_once) {
      const std::uint32_t count = std::min<std::uint32_t>(layout.points_in(segment) - first, normals_at_once);
      glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, drawn.normals->vbo(segment), GLintptr{4} * first,
                        GLsizeiptr{4} * count);
      glUniform2ui(10, drawn.first_id + layout.first_of(segment) + first, count);
      run_shader(std::exchange(with_background, false));
    }
  }
  // A binding keeps a deleted buffer alive, and its memory is CUDA's to free.
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, 0);
}

void Renderer::run_shader(bool with_background) const {
  glUniform1i(12, with_background ? 1 : 0);
  glDispatchCompute((frame_.size.width + 15) / 16, (frame_.size.height + 7) / 8, 1);
}

/// Leaves blending on.
void Renderer::start_lines(const gl::Handle& program, float width) const {
  const Size size = frame_.size;
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer());
  glViewport(0, 0, size.width, size.height);
  glUseProgram(program.name());
  glUniform2f(4, size.width, size.height);
  glUniform1f(5, static_cast<float>(camera_.near()));
  glUniform1i(6, camera_.perspective ? 1 : 0);
  glUniform1f(7, width * std::max(1.25F, static_cast<float>(size.height) / 720));
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
}

void Renderer::draw_box(const Layer& layer, GLuint summary_vbo) const {
  const Inks& inks = inks_for(frame_.look.background);
  const bool is_faint = current_ != nullptr && current_ != &layer;
  bind_summary(summary_vbo);
  start_lines(box_program_, is_faint ? 0.5F : 1);
  const glm::dvec3 origin = target_for(layer, camera_);
  glUniform3d(0, origin.x, origin.y, origin.z);
  GLint location = 1;
  for (const glm::vec4 row : rows_for(layer, camera_, frame_.size, origin))
    glUniform4f(location++, row.x, row.y, row.z, row.w);
  set_colour(8, is_faint ? inks.quiet : inks.box);
  glBindVertexArray(no_vertices_.name());
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, box_edges);
  glDisable(GL_BLEND);
}

void Renderer::draw_cluster_boxes() {
  for (DrawnLayer* drawn : visible_) {
    if (!drawn->boxes.is_shown()) continue;
    if (cluster_box_program_.name() == 0) {
      const Palette& palette = category_palette();
      cluster_palette_ = gl::make_texture(GL_RGBA8, static_cast<int>(palette.size()), 1);
      glTextureSubImage2D(cluster_palette_.name(), 0, 0, 0, palette.size(), 1, GL_RGBA, GL_UNSIGNED_BYTE,
                          palette.data());
      cluster_box_program_ = gl::make_program({{GL_VERTEX_SHADER, shader_source({"edge.glsl", "cluster_box.vert"})},
                                               {GL_FRAGMENT_SHADER, shader_source({"box.frag"})}});
    }
    start_lines(cluster_box_program_, 0.8F);
    glBindTextureUnit(2, cluster_palette_.name());
    // Toward the text's colour, to stand out from the background and from the cluster's own points.
    const Rgba text = inks_for(frame_.look.background).text;
    glUniform4f(8, text[0] / 255.0F, text[1] / 255.0F, text[2] / 255.0F, 0.25F);
    drawn->boxes.draw();
    glDisable(GL_BLEND);
  }
}

}  // namespace cloudsieve

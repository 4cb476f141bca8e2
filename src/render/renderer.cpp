#include "render/renderer.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "gl/driver.hpp"
#include "render/shaders.hpp"

namespace cloudsieve {
namespace {

constexpr int box_edges = 12;

/// How far the cloud reaches from the camera's target towards the viewer.
double clearance_for(const Camera& camera, const Bounds& bounds) {
  double reach = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double back = -camera.forward()[axis];
    reach += back * ((back > 0 ? bounds.max : bounds.min)[axis] - camera.target[axis]);
  }
  return std::max(reach, 0.0);
}

void set_colour(GLint location, Rgba colour) {
  glUniform3f(location, colour[0] / 255.0F, colour[1] / 255.0F, colour[2] / 255.0F);
}

}  // namespace

Renderer::Targets::Targets(Size size)
    : textures(size),
      picture(gl::make_texture(GL_RGBA8, size.width, size.height)),
      framebuffer(gl::make_framebuffer({picture.name()})) {}

Renderer::Renderer(Pipeline& pipeline)
    : device_(*pipeline.cloud().engine().device),
      shade_program_(gl::make_program({{GL_COMPUTE_SHADER, shader_source({"summary.glsl", "shade.comp"})}})),
      box_program_(gl::make_program({{GL_VERTEX_SHADER, shader_source({"summary.glsl", "box.vert"})},
                                     {GL_FRAGMENT_SHADER, shader_source({"box.frag"})}})) {
  show(pipeline);
}

void Renderer::show(Pipeline& pipeline) {
  if (!pipeline.has_colouring()) pipeline.set_colouring("");
  pipeline_ = &pipeline;
  frame_.revision = 0;
  if (targets_) targets_->points.reset();
}

bool Renderer::has_drawn(const Camera& camera, const Look& look, Size size) const {
  return frame_ == Frame{pipeline_->revision(), camera, look, size, frame_.thinning};
}

bool Renderer::draw(const Camera& camera, const Look& look, Size size, bool post_numbers) {
  const Frame frame{pipeline_->revision(), camera, look, size, thinning_};
  if (frame == frame_) {
    if (post_numbers) pipeline_->request_numbers();
    return false;
  }
  ResidentCloud& cloud = pipeline_->cloud();
  Device& device = *cloud.engine().device;
  if (!targets_ || size != targets_->textures.size) targets_.emplace(size);
  const bool by_splat = look.raster == Raster::splat || look.smooth;
  if (by_splat && !targets_->splat) targets_->splat.emplace(device_, size);
  if (!by_splat && !targets_->points) targets_->points.emplace(targets_->textures);
  if (look.ghost && !targets_->ghost) targets_->ghost.emplace(device_, size);

  bool has_new_ghost = false;
  {
    const Mapping mapping(device);
    pipeline_->evaluate();
    const Footprint footprint = pipeline_->footprint();
    camera_ = camera;
    camera_.clearance = clearance_for(camera, footprint.bounds.value_or(Bounds{}));
    projection_ = project(camera_, size, pipeline_->stack().schema(), footprint, look.point_scale, thinning_);
    paint_kind_ = pipeline_->colouring().kind;
    if (post_numbers) pipeline_->request_numbers();
    has_new_ghost = look.ghost && splat_ghost(frame);
    if (by_splat) {
      targets_->splat->compute(cloud.engine(), cloud.position(pipeline_->stack().schema()),
                               pipeline_->stack().mask().view(), projection_, pipeline_->paint());
      if (look.smooth && thinning_ == 0) {
        targets_->splat->blend(*pipeline_, projection_, palette_for(pipeline_->colouring(), look.colour_map),
                               static_cast<float>(camera_.pixel_length(size, 1)));
        paint_kind_ = Paint::Kind::rgb;
      }
    } else {
      targets_->points->compute(*pipeline_);
    }
  }
  by_splat ? targets_->splat->draw(targets_->textures) : targets_->points->draw(*pipeline_, projection_);
  if (has_new_ghost) targets_->ghost->splat.draw(targets_->ghost->textures);
  frame_ = frame;
  shade(pipeline_->results_vbo());
  return true;
}

bool Renderer::splat_ghost(Frame frame) {
  ResidentCloud& cloud = pipeline_->cloud();
  const Schema& schema = pipeline_->stack().schema();
  frame.revision = schema.position[0]->stamp();
  if (std::exchange(targets_->ghost->frame, frame) == frame) return false;
  const PositionView position = cloud.position(schema);
  targets_->ghost->splat.compute(cloud.engine(), position, cloud.live().view(), projection_,
                                 {Paint::Kind::classes, position});
  return true;
}

void Renderer::shade(GLuint summary_vbo) {
  const Palette& palette = palette_for(pipeline_->colouring(), frame_.look.colour_map);
  if (std::exchange(palette_, &palette) != &palette) {
    glTextureSubImage2D(palette_texture_.name(), 0, 0, 0, palette.size(), 1, GL_RGBA, GL_UNSIGNED_BYTE, palette.data());
  }
  const Size size = frame_.size;
  glBindBufferRange(GL_UNIFORM_BUFFER, 0, summary_vbo, 0, sizeof(Summary));
  glBindTextureUnit(0, textures().paint.name());
  glBindTextureUnit(1, textures().depth.name());
  glBindTextureUnit(2, palette_texture_.name());
  glBindImageTexture(0, targets_->picture.name(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
  glUseProgram(shade_program_.name());
  glUniform1i(0, static_cast<GLint>(paint_kind_));
  glUniform1f(1, frame_.look.eye_dome);
  glUniform1i(2, 1 + size.height / 1400);
  const auto length = static_cast<float>(camera_.pixel_length(size, 1));
  glUniform2f(3, camera_.perspective ? length : 0, camera_.perspective ? 0 : length);
  set_colour(4, inks_for(frame_.look.background).sky);
  set_colour(5, inks_for(frame_.look.background).ground);
  glUniform1ui(6, rejected_paint);
  set_colour(7, rejected_colour);
  glUniform1f(8, pipeline_->colouring().kind == Paint::Kind::rgb ? 1 / frame_.look.brightness : 1);
  glUniform1i(9, frame_.look.ghost ? 1 : 0);
  glBindTextureUnit(3, (frame_.look.ghost ? targets_->ghost->textures : textures()).depth.name());
  glDispatchCompute((size.width + 15) / 16, (size.height + 7) / 8, 1);
  glMemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT);
  if (frame_.look.box) draw_box();
}

void Renderer::draw_box() const {
  const Size size = frame_.size;
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer());
  glViewport(0, 0, size.width, size.height);
  glUseProgram(box_program_.name());
  glUniform3d(0, camera_.target.x, camera_.target.y, camera_.target.z);
  GLint location = 1;
  for (const glm::vec4 row : camera_.rows(size, camera_.target)) glUniform4f(location++, row.x, row.y, row.z, row.w);
  glUniform2f(4, size.width, size.height);
  glUniform1f(5, static_cast<float>(camera_.near()));
  glUniform1i(6, camera_.perspective ? 1 : 0);
  glUniform1f(7, std::max(1.25F, static_cast<float>(size.height) / 720));
  set_colour(8, inks_for(frame_.look.background).box);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  glBindVertexArray(no_vertices_.name());
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, box_edges);
  glDisable(GL_BLEND);
}

Image Renderer::read() const {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer());
  Image image = read_framebuffer(frame_.size);
  gl::check_errors();
  return image;
}

std::optional<Pick> Renderer::pick(glm::ivec2 pixel, int radius) const {
  const glm::ivec2 first = glm::max(pixel - radius, 0);
  const glm::ivec2 count = glm::min(pixel + radius + 1, {frame_.size.width, frame_.size.height}) - first;
  if (count.x <= 0 || count.y <= 0) return std::nullopt;
  std::vector<std::uint32_t> ids(count.x * count.y);
  std::vector<float> depths(ids.size());
  const auto read_into = [&](const gl::Handle& texture, GLenum format, GLenum type, void* values) {
    glGetTextureSubImage(texture.name(), 0, first.x, first.y, 0, count.x, count.y, 1, format, type,
                         static_cast<GLsizei>(4 * ids.size()), values);
  };
  read_into(textures().id, GL_RED_INTEGER, GL_UNSIGNED_INT, ids.data());
  read_into(textures().depth, GL_RED, GL_FLOAT, depths.data());

  std::optional<Pick> best;
  int best_distance = 0;
  for (int i = 0; i < count.x * count.y; ++i) {
    const glm::ivec2 step = first + glm::ivec2(i % count.x, i / count.x) - pixel;
    const int distance = step.x * step.x + step.y * step.y;
    if (ids[i] == no_point || (best && distance >= best_distance)) continue;
    best = {ids[i], depths[i] - camera_.target_depth()};
    best_distance = distance;
  }
  return best;
}

Bounds framed_bounds(Pipeline& pipeline, const std::optional<Bounds>& bounds) {
  return bounds ? *bounds : pipeline.footprint().bounds.value_or(Bounds{});
}

Camera frame_view(Pipeline& pipeline, const std::optional<Bounds>& bounds, View view, Size size) {
  Camera camera;
  camera.look(view);
  camera.fit(framed_bounds(pipeline, bounds), size);
  return camera;
}

}  // namespace cloudsieve

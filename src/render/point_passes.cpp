#include "render/point_passes.hpp"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "render/shaders.hpp"

namespace cloudsieve {
namespace {

/// A block's box is larger than the surface in it, and that is about the overlap that discs need to close.
constexpr double size_per_spacing = 1.15;

std::array<float, 4> narrowed(glm::dvec4 row) {
  const glm::vec4 floats(row);
  return {floats.x, floats.y, floats.z, floats.w};
}

/// The stored position nearest to `target` that every point can be subtracted from.
double stored_origin(const Encoding& encoding, double target, double low, double high) {
  const auto stored = [&](double value) { return std::rint((value - encoding.offset) / encoding.scale); };
  if (encoding.type == ScalarType::float32) return static_cast<float>(std::clamp(target, low, high));
  if (encoding.type == ScalarType::float64) return target;
  const double inside = stored(std::clamp(target, low, high));
  return std::min(std::max(inside, stored(high) - 0x1p31 + 1), stored(low) + 0x1p31);
}

}  // namespace

PointTextures::PointTextures(Size size)
    : size(size),
      paint(gl::make_texture(GL_R32UI, size.width, size.height)),
      depth(gl::make_texture(GL_R32F, size.width, size.height)),
      id(gl::make_texture(GL_R32UI, size.width, size.height)) {}

std::array<glm::dvec4, 3> rows_for(const Layer& layer, const Camera& camera, Size size, glm::dvec3 origin) {
  std::array rows = camera.rows(size, layer.placed(origin));
  for (glm::dvec4& row : rows) row = {glm::dvec3(row) * glm::dmat3(layer.drawn_matrix()), row.w};
  return rows;
}

glm::dvec3 target_for(const Layer& layer, const Camera& camera) {
  return glm::inverse(layer.drawn_matrix()) * glm::dvec4(camera.target, 1);
}

Projection project(const Camera& camera, Size size, const Layer& layer, const Footprint& footprint, float point_scale,
                   std::uint32_t thinning) {
  const Bounds bounds = footprint.bounds.value_or(Bounds{});
  const Schema& schema = layer.pipeline->stack().schema();
  const glm::dvec3 target = target_for(layer, camera);
  Projection projection{};
  glm::dvec3 origin;
  glm::dvec4 scale(1);
  for (int axis = 0; axis < 3; ++axis) {
    const Encoding& encoding = schema.position[axis]->field().encoding;
    projection.origin[axis] = stored_origin(encoding, target[axis], bounds.min[axis], bounds.max[axis]);
    origin[axis] = projection.origin[axis] * encoding.scale + encoding.offset;
    scale[axis] = encoding.scale;
  }
  const auto rows = rows_for(layer, camera, size, origin);
  projection.x = narrowed(rows[0] * scale);
  projection.y = narrowed(rows[1] * scale);
  projection.depth = narrowed(rows[2] * scale);
  projection.perspective = camera.perspective;
  projection.near = static_cast<float>(camera.near());
  const double enlargement = std::cbrt(std::abs(glm::determinant(layer.matrix)));
  const double spacing = enlargement * footprint.spacing * std::sqrt(1 << thinning);
  projection.point_size = static_cast<float>(point_scale * size_per_spacing * spacing / camera.pixel_length(size, 1));
  projection.thinning = thinning;
  // Points with no distance between them would otherwise be one pixel, and easy to miss.
  projection.min_point_size = footprint.spacing > 0 ? 1 : 5;
  projection.max_point_size = std::clamp(static_cast<int>(point_scale * static_cast<float>(size.height) / 100), 5, 40);
  projection.min_rejected_size = std::clamp(size.height / 270, std::max(projection.min_point_size, 2), 40);
  projection.width = size.width;
  projection.height = size.height;
  return projection;
}

void PaintColumn::update(ResidentCloud& cloud, const Paint& paint, std::uint64_t revision) {
  if (revision_ == revision) return;
  if (!column_ || points_ != cloud.layout().points) {
    auto column = std::make_unique<ResidentColumn>(Field{"paint", {ScalarType::uint32}});
    column->allocate(*cloud.engine().device, cloud.layout());
    column_ = std::move(column);
    points_ = cloud.layout().points;
  }
  cloud.engine().splatting->paint_points(paint, cloud.live().view(), column_->overwrite());
  revision_ = revision;
}

SplatPass::SplatPass(Device& device, Size size)
    : pixels_(std::size_t{1} * size.width * size.height),
      nearest_(device, pixels_ * sizeof(std::uint64_t), Readers::device) {
  for (Buffer& image : images_) image = Buffer(device, pixels_ * sizeof(std::uint32_t), Readers::device_and_opengl);
}

void SplatPass::compute(Engine& engine, const PositionView& position, const MaskView& mask,
                        const Projection& projection, const Paint& paint, std::uint32_t first_id) {
  engine.splatting->splat(position, mask, projection, paint, nearest_.data<std::uint64_t>(), images(first_id));
  for (Buffer& image : images_) image.touch();
}

PointImages SplatPass::images(std::uint32_t first_id) const {
  return {images_[0].data<std::uint32_t>(), images_[1].data<float>(), images_[2].data<std::uint32_t>(), first_id};
}

void SplatPass::blend(Pipeline& pipeline, const Projection& projection, const Palette& palette, float pixel_length,
                      std::uint32_t first_id) {
  Engine& engine = pipeline.cloud().engine();
  if (sums_.bytes() == 0) sums_ = Buffer(*engine.device, 3 * pixels_ * sizeof(std::uint64_t), Readers::device);
  const Scratch<Rgba> colours = to_device<Rgba>(*engine.device, palette);
  const Blending blending{reinterpret_cast<const std::uint32_t*>(colours.data()), &pipeline.summary()->paint_low,
                          pixel_length, sums_.data<std::uint64_t>()};
  engine.splatting->blend(pipeline.cloud().position(pipeline.stack().schema()), pipeline.stack().mask().view(),
                          projection, pipeline.paint(), blending, images(first_id));
}

void SplatPass::draw(const PointTextures& textures) {
  const auto unpack = [&](const gl::Handle& texture, std::size_t index, GLenum format, GLenum type) {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, images_[index].vbo());
    glTextureSubImage2D(texture.name(), 0, 0, 0, textures.size.width, textures.size.height, format, type, nullptr);
  };
  unpack(textures.paint, 0, GL_RED_INTEGER, GL_UNSIGNED_INT);
  unpack(textures.depth, 1, GL_RED, GL_FLOAT);
  unpack(textures.id, 2, GL_RED_INTEGER, GL_UNSIGNED_INT);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

PointsPass::PointsPass(const PointTextures& textures)
    : depth_buffer_(gl::make_texture(GL_DEPTH_COMPONENT32F, textures.size.width, textures.size.height)),
      framebuffer_(gl::make_framebuffer({textures.paint.name(), textures.depth.name(), textures.id.name()},
                                        depth_buffer_.name())),
      size_(textures.size) {}

void PointsPass::begin() {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glViewport(0, 0, size_.width, size_.height);
  constexpr std::array<GLuint, 4> no_paint{};
  constexpr std::array<GLfloat, 4> no_depth{};
  constexpr std::array<GLuint, 4> no_id{no_point};
  constexpr GLfloat farthest = 1;
  glClearBufferuiv(GL_COLOR, 0, no_paint.data());
  glClearBufferfv(GL_COLOR, 1, no_depth.data());
  glClearBufferuiv(GL_COLOR, 2, no_id.data());
  glClearBufferfv(GL_DEPTH, 0, &farthest);
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glBindVertexArray(vertices_.name());
}

void PointsPass::draw(Pipeline& pipeline, PaintColumn& paint, const Projection& projection, std::uint32_t first_id) {
  const Layout layout = pipeline.cloud().layout();
  const auto& position = pipeline.stack().schema().position;
  use(position[0]->field().encoding.type, projection, true);
  const auto draw_mask = [&](Mask& mask) {
    for (std::uint32_t segment = 0; segment < layout.segments(); ++segment) {
      glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, mask.vbo(), static_cast<GLintptr>(layout.first_of(segment) / 8),
                        layout.capacity_of(segment) / 8);
      draw_segment({position[0]->segment(segment).vbo(), position[1]->segment(segment).vbo(),
                    position[2]->segment(segment).vbo(), paint.vbo(segment)},
                   first_id + layout.first_of(segment), layout.points_in(segment));
    }
  };
  draw_mask(pipeline.stack().mask());
  if (Mask* rejected = pipeline.stack().rejected()) {
    glUniform3f(6, projection.point_size, projection.min_rejected_size, projection.max_point_size);
    glUniform1ui(14, rejected_paint);
    draw_mask(*rejected);
  }
}

void PointsPass::use(ScalarType position_type, const Projection& projection, bool masked) {
  position_type_ = position_type;
  const bool is_int = position_type == ScalarType::int32;
  const bool is_double = position_type == ScalarType::float64;
  gl::Handle& program = programs_[position_type];
  if (program.name() == 0) {
    const char* macro = is_int ? "POSITION_INT32" : is_double ? "POSITION_FLOAT64" : "POSITION_FLOAT32";
    program = gl::make_program({{GL_VERTEX_SHADER, shader_source({"points.vert"}, macro)},
                                {GL_FRAGMENT_SHADER, shader_source({"points.frag"})}});
  }
  glUseProgram(program.name());
  for (GLint axis = 0; axis < 3; ++axis) {
    if (is_int) {
      glUniform1i(axis, static_cast<GLint>(projection.origin[axis]));
      glVertexAttribIFormat(axis, 1, GL_INT, 0);
    } else if (is_double) {
      glUniform1d(axis, projection.origin[axis]);
      glVertexAttribLFormat(axis, 1, GL_DOUBLE, 0);
    } else {
      glUniform1f(axis, static_cast<float>(projection.origin[axis]));
      glVertexAttribFormat(axis, 1, GL_FLOAT, GL_FALSE, 0);
    }
    glEnableVertexAttribArray(axis);
  }
  glVertexAttribIFormat(3, 1, GL_UNSIGNED_INT, 0);
  glEnableVertexAttribArray(3);
  glUniform4fv(3, 1, projection.x.data());
  glUniform4fv(4, 1, projection.y.data());
  glUniform4fv(5, 1, projection.depth.data());
  glUniform3f(6, projection.point_size, projection.min_point_size, projection.max_point_size);
  glUniform2f(7, projection.width, projection.height);
  glUniform1f(8, projection.near);
  glUniform1i(9, projection.perspective ? 1 : 0);
  glUniform1i(11, masked ? 1 : 0);
  glUniform1ui(13, thinning_ = projection.thinning);
  glUniform1ui(14, 0);
  glUniform1f(12, std::ldexp(1.0F, -64 - std::max(std::ilogb(projection.near), -100)));
}

void PointsPass::draw_segment(const std::array<GLuint, 4>& vbos, std::uint32_t first_point, std::uint32_t points) {
  for (GLuint i = 0; i < vbos.size(); ++i) {
    const std::size_t width = i < 3 ? size_of(position_type_) : sizeof(std::uint32_t);
    glBindVertexBuffer(i, vbos[i], 0, static_cast<GLsizei>(width << thinning_));
  }
  glUniform1ui(10, first_point);
  glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>((points + (1U << thinning_) - 1) >> thinning_));
}

void PointsPass::end() {
  // A vertex array keeps deleted buffers alive, and their memory is CUDA's to free.
  glBindVertexBuffers(0, 4, nullptr, nullptr, nullptr);
  glDisable(GL_DEPTH_TEST);
  glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
}

}  // namespace cloudsieve

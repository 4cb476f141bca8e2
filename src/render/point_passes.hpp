#pragma once

// The two ways to draw points. Both fill the same three images.

#include <array>
#include <map>

#include "gl/handles.hpp"
#include "pipeline/pipeline.hpp"
#include "render/camera.hpp"
#include "render/palette.hpp"

namespace cloudsieve {

/// The textures that PointImages describes.
struct PointTextures {
  explicit PointTextures(Size size);

  Size size;
  gl::Handle paint;
  gl::Handle depth;
  gl::Handle id;
};

/// `point_scale` multiplies the size at which points just close the surface.
Projection project(const Camera& camera, Size size, const Schema& schema, const Footprint& footprint, float point_scale,
                   std::uint32_t thinning = 0);

/// The compute rasteriser.
class SplatPass {
 public:
  SplatPass(Device& device, Size size);

  /// Within the frame's Mapping.
  void compute(Engine& engine, const PositionView& position, const MaskView& mask, const Projection& projection,
               const Paint& paint);
  /// After compute(), in the same Mapping: blends the points of each pixel, which leaves colours in the paint image.
  void blend(Pipeline& pipeline, const Projection& projection, const Palette& palette, float pixel_length);
  /// After the Mapping.
  void draw(const PointTextures& textures);

 private:
  [[nodiscard]] PointImages images() const;

  std::size_t pixels_;
  Buffer nearest_;
  std::array<Buffer, 3> images_;  ///< Apart, so that each stays under 2 GiB in the largest picture.
  Buffer sums_;
};

/// GL_POINTS, straight from the VBOs.
class PointsPass {
 public:
  explicit PointsPass(const PointTextures& textures);

  /// Within the frame's Mapping: brings the column of paint up to date.
  void compute(Pipeline& pipeline);
  /// After it.
  void draw(Pipeline& pipeline, const Projection& projection);

  /// The parts of draw(), for points in other buffers. The VBOs hold x, y, z and paint.
  void begin(ScalarType position_type, const Projection& projection, bool masked);
  void draw_segment(const std::array<GLuint, 4>& vbos, std::uint32_t first_point, std::uint32_t points);
  static void end();

 private:
  gl::Handle depth_buffer_;
  gl::Handle framebuffer_;
  gl::Handle vertices_ = gl::make_vertex_array();
  std::map<ScalarType, gl::Handle> programs_;
  ScalarType position_type_ = ScalarType::int32;
  std::uint32_t thinning_ = 0;
  ResidentColumn paint_{Field{"paint", {ScalarType::uint32}}};
  std::uint64_t paint_points_ = 0;
  std::uint64_t paint_revision_ = 0;
};

}  // namespace cloudsieve

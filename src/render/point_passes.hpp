#pragma once

// The two ways to draw points. Both fill the same three images.

#include <array>
#include <map>
#include <memory>

#include "document/layer.hpp"
#include "gl/handles.hpp"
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

/// Camera::rows() over (position - origin, 1), for positions as the layer's steps leave them.
std::array<glm::dvec4, 3> rows_for(const Layer& layer, const Camera& camera, Size size, glm::dvec3 origin);
/// The camera's target among those positions.
glm::dvec3 target_for(const Layer& layer, const Camera& camera);

/// `point_scale` multiplies the size at which points just close the surface.
Projection project(const Camera& camera, Size size, const Layer& layer, const Footprint& footprint, float point_scale,
                   std::uint32_t thinning);

/// A Paint of every live point, in a column that OpenGL can read.
class PaintColumn {
 public:
  /// Within a Mapping. It does nothing if the revision is the last one's.
  void update(ResidentCloud& cloud, const Paint& paint, std::uint64_t revision);
  GLuint vbo(std::uint32_t segment) { return column_->segment(segment).vbo(); }

 private:
  std::unique_ptr<ResidentColumn> column_;
  std::uint64_t points_ = 0;
  std::uint64_t revision_ = 0;
};

/// The compute rasteriser.
class SplatPass {
 public:
  SplatPass(Device& device, Size size);

  /// Within the frame's Mapping. `first_id` is as in PointImages.
  void compute(Engine& engine, const PositionView& position, const MaskView& mask, const Projection& projection,
               const Paint& paint, std::uint32_t first_id = 0);
  /// After every compute(), in the same Mapping: blends the points of each pixel, which leaves colours in the paint
  /// image.
  void blend(Pipeline& pipeline, const Projection& projection, const Palette& palette, float pixel_length,
             std::uint32_t first_id);
  /// After the Mapping.
  void draw(const PointTextures& textures);

 private:
  [[nodiscard]] PointImages images(std::uint32_t first_id) const;

  std::size_t pixels_;
  Buffer nearest_;
  std::array<Buffer, 3> images_;  ///< Apart, so that each stays under 2 GiB in the largest picture.
  Buffer sums_;
};

/// GL_POINTS, straight from the VBOs.
class PointsPass {
 public:
  explicit PointsPass(const PointTextures& textures);

  /// After the frame's Mapping. It clears the images, and all that is drawn within it shares one depth test.
  class Scope {
   public:
    explicit Scope(PointsPass& pass) { pass.begin(); }
    ~Scope() { end(); }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
  };

  void draw(Pipeline& pipeline, PaintColumn& paint, const Projection& projection, std::uint32_t first_id);

  /// The parts of draw(), for points in other buffers. The VBOs hold x, y, z and paint.
  void use(ScalarType position_type, const Projection& projection, bool masked);
  void draw_segment(const std::array<GLuint, 4>& vbos, std::uint32_t first_point, std::uint32_t points);

 private:
  void begin();
  static void end();

  gl::Handle depth_buffer_;
  gl::Handle framebuffer_;
  gl::Handle vertices_ = gl::make_vertex_array();
  std::map<ScalarType, gl::Handle> programs_;
  ScalarType position_type_ = ScalarType::int32;
  std::uint32_t thinning_ = 0;
  Size size_;
};

}  // namespace cloudsieve

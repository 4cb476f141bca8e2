#pragma once

#include <optional>

#include "render/image.hpp"
#include "render/palette.hpp"
#include "render/point_passes.hpp"

namespace cloudsieve {

/// What is under a pixel.
struct Pick {
  std::uint32_t point;  ///< Its place in the cloud.
  double ahead;         ///< How far beyond the camera's target it lies.
};

/// Draws one pipeline into a picture of its own.
class Renderer {
 public:
  explicit Renderer(Pipeline& pipeline);

  /// Draws another pipeline from now on: one of the first pipeline's device, which must live on, or on the CPU of any.
  void show(Pipeline& pipeline);
  /// From now on draws only one point in 2^thinning, enlarged to close the surface, and does not blend.
  void thin(std::uint32_t thinning) { thinning_ = std::min(thinning, max_thinning); }

  /// A whole frame: map, filter, box, histograms, draw, shade. It reads nothing back and waits for nothing; with
  /// `post_numbers` it starts the panel's one small copy. Returns false, having done no work, if nothing has changed.
  bool draw(const Camera& camera, const Look& look, Size size, bool post_numbers = false);

  /// Whether the last frame showed just this, however thinly.
  [[nodiscard]] bool has_drawn(const Camera& camera, const Look& look, Size size) const;

  /// The last part of draw(): the picture, from the point images and a buffer that starts with a Summary.
  void shade(GLuint summary_vbo);
  [[nodiscard]] const PointTextures& textures() const { return targets_->textures; }
  [[nodiscard]] Size size() const { return frame_.size; }
  [[nodiscard]] const Projection& projection() const { return projection_; }
  [[nodiscard]] GLuint framebuffer() const { return targets_->framebuffer.name(); }

  /// These wait for OpenGL.
  [[nodiscard]] Image read() const;
  /// The drawn point nearest to `pixel`, within `radius` pixels each way.
  [[nodiscard]] std::optional<Pick> pick(glm::ivec2 pixel, int radius) const;

 private:
  struct Frame {
    std::uint64_t revision = 0;
    Camera camera;
    Look look;
    Size size;
    std::uint32_t thinning = 0;

    bool operator==(const Frame&) const = default;
  };
  /// The depths of every live point. They outlast a change of steps.
  struct Ghost {
    Ghost(Device& device, Size size) : textures(size), splat(device, size) {}

    PointTextures textures;
    SplatPass splat;
    Frame frame;  ///< Its revision is the stamp of the positions.
  };
  /// What depends on the picture's size.
  struct Targets {
    explicit Targets(Size size);

    PointTextures textures;
    gl::Handle picture;
    gl::Handle framebuffer;
    std::optional<SplatPass> splat;
    std::optional<PointsPass> points;
    std::optional<Ghost> ghost;
  };

  /// Within the frame's Mapping. Returns whether it had to.
  bool splat_ghost(Frame frame);
  void draw_box() const;

  Device& device_;
  Pipeline* pipeline_ = nullptr;
  std::uint32_t thinning_ = 0;
  Paint::Kind paint_kind_ = Paint::Kind::scalar;  ///< Of the paint image.
  Frame frame_;
  Camera camera_;  ///< The frame's, with its clearance.
  Projection projection_{};
  std::optional<Targets> targets_;
  gl::Handle shade_program_;
  gl::Handle box_program_;
  gl::Handle no_vertices_ = gl::make_vertex_array();
  gl::Handle palette_texture_ = gl::make_texture(GL_RGBA8, 256, 1);
  const Palette* palette_ = nullptr;
};

/// The box, or where there is none that of the pipeline's whole cloud.
Bounds framed_bounds(Pipeline& pipeline, const std::optional<Bounds>& bounds);

/// A camera that shows framed_bounds() from one side.
Camera frame_view(Pipeline& pipeline, const std::optional<Bounds>& bounds, View view, Size size);

}  // namespace cloudsieve

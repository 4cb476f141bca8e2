#pragma once

#include <optional>
#include <span>
#include <vector>

#include "render/cluster_boxes.hpp"
#include "render/image.hpp"
#include "render/palette.hpp"
#include "render/point_passes.hpp"
#include "render/slice.hpp"

namespace cloudsieve {

/// What is under a pixel.
struct Pick {
  LayerPtr layer;
  std::uint32_t point = 0;  ///< Its place in that layer's cloud.
  double ahead = 0;         ///< How far beyond the camera's target it lies.
};

/// Draws layers into a picture of its own. They share its images, in which each has a run of ids.
class Renderer {
 public:
  explicit Renderer(Device& device);
  /// Shows the pipeline as the only layer.
  explicit Renderer(Pipeline& pipeline);

  /// Draws these from now on, as they are at each frame. They are on the renderer's device, or on the CPU of any. With
  /// a `current` one, the others' boxes are faint.
  void show(std::span<const LayerPtr> layers, const Layer* current = nullptr);
  /// From now on draws only one point in 2^thinning, enlarged to close the surface, and does not blend.
  void thin(std::uint32_t thinning) { thinning_ = std::min(thinning, max_thinning); }
  /// From now on draws only the kept points in a slice, and by splat. The look may be neither smooth nor ghosted.
  void slice(const Slice& slice) { slice_ = slice; }
  /// Round the visible layers' points in that slice, if there are any. Waits for the device.
  std::optional<Bounds> slice_bounds();

  /// A whole frame, in one Mapping: filter, box, histograms, draw, shade. It reads nothing back and waits for nothing;
  /// with `post_numbers` it starts each layer's one small copy for the panel. Returns false, having done no work, if
  /// nothing has changed.
  bool draw(const Camera& camera, const Look& look, Size size, bool post_numbers = false);

  /// Whether the last frame showed just this, however thinly.
  [[nodiscard]] bool has_drawn(const Camera& camera, const Look& look, Size size) const;

  /// The last part of draw(): the picture, from the point images. A buffer that starts with a Summary may stand in for
  /// the layers' own.
  void shade(GLuint summary_vbo = 0);
  [[nodiscard]] const PointTextures& textures() const { return targets_->textures; }
  [[nodiscard]] Size size() const { return frame_.size; }
  /// The last frame's, from which its depths are measured.
  [[nodiscard]] const Camera& camera() const { return camera_; }
  /// The first layer's.
  [[nodiscard]] const Projection& projection() const { return layers_.front().projection; }
  [[nodiscard]] GLuint framebuffer() const { return targets_->framebuffer.name(); }

  /// These wait for OpenGL.
  [[nodiscard]] Image read() const;
  /// The drawn point nearest to `pixel`, within `radius` pixels each way.
  [[nodiscard]] std::optional<Pick> pick(glm::ivec2 pixel, int radius) const;

 private:
  struct Frame {
    Camera camera;
    Look look;
    Size size;
    std::uint32_t thinning = 0;
    std::optional<Slice> slice;

    bool operator==(const Frame&) const = default;
  };
  /// All of a layer that can alter the picture.
  struct LayerState {
    LayerState() = default;
    explicit LayerState(const Layer& layer);

    std::shared_ptr<Pipeline> pipeline;
    std::uint64_t revision = 0;
    glm::dmat4 matrix{1};
    bool visible = false;
    ColourMap colour_map = ColourMap::automatic;
    float brightness = 1;
    Tint tint = Tint::none;

    bool operator==(const LayerState&) const = default;
  };
  /// What is kept of a layer from frame to frame.
  struct DrawnLayer {
    LayerPtr layer;
    LayerState state;
    Footprint footprint;
    Projection projection{};
    std::uint32_t first_id = 0;
    std::uint64_t ghost_stamp = 0;
    PaintColumn paint;                   ///< For GL_POINTS.
    std::optional<PaintColumn> normals;  ///< A byte for each part, while the layer is shaded.
    gl::Handle palette_texture = gl::make_texture(GL_RGBA8, 256, 1);
    const Palette* palette = nullptr;
    SliceMask in_slice;
    ClusterBoxes boxes;
  };
  /// The depths and the own colours of every live point. They outlast a change of steps.
  struct Ghost {
    Ghost(Device& device, Size size) : textures(size), splat(device, size) {}

    PointTextures textures;
    SplatPass splat;
    std::optional<Frame> frame;  ///< None once points have moved.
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

  [[nodiscard]] bool is_up_to_date() const;
  [[nodiscard]] bool blends() const { return frame_.look.smooth && frame_.thinning == 0; }
  void request_numbers();
  void forget_ghost();
  // Within the frame's Mapping.
  void prepare_layers();
  void pack_normals(DrawnLayer& drawn) const;
  void place_boxes(DrawnLayer& drawn) const;
  void splat();
  void splat_ghost();

  void shade_layer(DrawnLayer& drawn, GLuint summary_vbo);
  void shade_by_normals(DrawnLayer& drawn, bool with_background);
  void run_shader(bool with_background) const;
  void start_lines(const gl::Handle& program, float width) const;
  void draw_box(const Layer& layer, GLuint summary_vbo) const;
  void draw_cluster_boxes();

  Device& device_;
  std::vector<DrawnLayer> layers_;
  std::vector<DrawnLayer*> visible_;  ///< In the last frame.
  const Layer* current_ = nullptr;
  bool has_picture_ = false;  ///< Of these layers. A frame that failed leaves none.
  std::uint32_t thinning_ = 0;
  std::optional<Slice> slice_;
  Frame frame_;
  Camera camera_;  ///< The frame's, with its clearance.
  std::optional<Targets> targets_;
  gl::Handle shade_program_;
  gl::Handle box_program_;
  gl::Handle cluster_box_program_;  ///< These two are made for the first cluster.
  gl::Handle cluster_palette_;
  gl::Handle no_vertices_ = gl::make_vertex_array();
  gl::Handle no_summary_ = gl::make_buffer(sizeof(Summary), 0);
};

/// A camera that shows framed_bounds() from one side.
Camera frame_view(Pipeline& pipeline, const std::optional<Bounds>& bounds, View view, Size size);

}  // namespace cloudsieve

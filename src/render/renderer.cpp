#include "render/renderer.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "core/error.hpp"
#include "core/text.hpp"
#include "gl/driver.hpp"
#include "render/shaders.hpp"

namespace cloudsieve {
namespace {

/// How far the cloud reaches from the camera's target towards the viewer.
double clearance_for(const Camera& camera, const Bounds& bounds) {
  double reach = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double back = -camera.forward()[axis];
    reach += back * ((back > 0 ? bounds.max : bounds.min)[axis] - camera.target[axis]);
  }
  return std::max(reach, 0.0);
}

bool shows_own_colours(const Layer& layer) {
  return layer.tint == Tint::none && layer.pipeline->colouring().kind == Paint::Kind::rgb;
}

/// Changes whenever the layer's ghost may have.
std::uint64_t ghost_stamp_of(const Layer& layer) {
  std::uint64_t stamp = layer.pipeline->stack().schema().position_stamp();
  if (!shows_own_colours(layer)) return stamp;
  for (const ColumnPtr& channel : layer.pipeline->colouring().columns) stamp += channel->stamp();
  return stamp;
}

}  // namespace

Renderer::Targets::Targets(Size size)
    : textures(size),
      picture(gl::make_texture(GL_RGBA8, size.width, size.height)),
      framebuffer(gl::make_framebuffer({picture.name()})) {}

Renderer::LayerState::LayerState(const Layer& layer)
    : pipeline(layer.pipeline),
      revision(layer.pipeline->revision()),
      matrix(layer.drawn_matrix()),
      visible(layer.visible),
      colour_map(layer.colour_map),
      brightness(layer.brightness),
      tint(layer.tint) {}

Renderer::Renderer(Device& device)
    : device_(device),
      shade_program_(gl::make_program({{GL_COMPUTE_SHADER, shader_source({"summary.glsl", "shade.comp"})}})),
      box_program_(gl::make_program({{GL_VERTEX_SHADER, shader_source({"summary.glsl", "edge.glsl", "box.vert"})},
                                     {GL_FRAGMENT_SHADER, shader_source({"box.frag"})}})) {}

Renderer::Renderer(Pipeline& pipeline) : Renderer(*pipeline.cloud().engine().device) {
  if (!pipeline.has_colouring()) pipeline.set_colouring("");
  show(std::array{borrowed_layer(pipeline)});
}

void Renderer::show(std::span<const LayerPtr> layers, const Layer* current) {
  if (std::exchange(current_, current) != current) has_picture_ = false;
  if (std::ranges::equal(layers, layers_, {}, {}, &DrawnLayer::layer)) return;
  std::vector<DrawnLayer> next;
  next.reserve(layers.size());
  for (const LayerPtr& layer : layers) {
    const auto known = std::ranges::find(layers_, layer, &DrawnLayer::layer);
    next.push_back(known != layers_.end() ? std::move(*known) : DrawnLayer{layer});
  }
  layers_ = std::move(next);
  visible_.clear();
  has_picture_ = false;
  forget_ghost();
}

void Renderer::forget_ghost() {
  if (targets_ && targets_->ghost) targets_->ghost->frame.reset();
}

bool Renderer::is_up_to_date() const {
  return has_picture_ &&
         std::ranges::all_of(layers_, [](const DrawnLayer& drawn) { return drawn.state == LayerState(*drawn.layer); });
}

bool Renderer::has_drawn(const Camera& camera, const Look& look, Size size) const {
  return is_up_to_date() && frame_ == Frame{camera, look, size, frame_.thinning, slice_};
}

void Renderer::request_numbers() {
  const auto is_behind = [](const DrawnLayer& drawn) {
    return drawn.layer->pipeline->numbers().revision != drawn.layer->pipeline->revision();
  };
  // A pipeline maps for itself, and only if it has to. Several share one Mapping.
  std::optional<Mapping> mapping;
  if (std::ranges::count_if(layers_, is_behind) > 1) mapping.emplace(device_);
  for (const DrawnLayer& drawn : layers_) drawn.layer->pipeline->request_numbers();
}

bool Renderer::draw(const Camera& camera, const Look& look, Size size, bool post_numbers) {
  const Frame frame{camera, look, size, thinning_, slice_};
  if (frame == frame_ && is_up_to_date()) {
    if (post_numbers) request_numbers();
    return false;
  }
  has_picture_ = false;
  frame_ = frame;
  if (!targets_ || size != targets_->textures.size) targets_.emplace(size);
  const bool has_points = std::ranges::any_of(layers_, &Layer::visible, &DrawnLayer::layer);
  const bool by_splat = has_points && (look.raster == Raster::splat || look.smooth || slice_);
  if (by_splat && !targets_->splat) targets_->splat.emplace(device_, size);
  if (has_points && !by_splat && !targets_->points) targets_->points.emplace(targets_->textures);
  if (look.ghost && !targets_->ghost) targets_->ghost.emplace(device_, size);

  bool has_new_ghost = false;
  {
    const Mapping mapping(device_);
    prepare_layers();
    if (post_numbers) request_numbers();
    has_new_ghost = look.ghost && has_points && targets_->ghost->frame != frame;
    if (has_new_ghost) splat_ghost();
    if (by_splat) {
      splat();
    } else {
      for (DrawnLayer* drawn : visible_) {
        Pipeline& pipeline = *drawn->layer->pipeline;
        drawn->paint.update(pipeline.cloud(), pipeline.paint(), pipeline.paint_revision());
      }
    }
  }
  if (!has_points) {
    glClearTexImage(textures().depth.name(), 0, GL_RED, GL_FLOAT, nullptr);
    glClearTexImage(textures().id.name(), 0, GL_RED_INTEGER, GL_UNSIGNED_INT, &no_point);
  } else if (by_splat) {
    targets_->splat->draw(targets_->textures);
  } else {
    const PointsPass::Scope scope(*targets_->points);
    for (DrawnLayer* drawn : visible_)
      targets_->points->draw(*drawn->layer->pipeline, drawn->paint, drawn->projection, drawn->first_id);
  }
  if (has_new_ghost) {
    targets_->ghost->splat.draw(targets_->ghost->textures);
    targets_->ghost->frame = frame;
  }
  shade();
  has_picture_ = true;
  return true;
}

void Renderer::prepare_layers() {
  camera_ = frame_.camera;
  camera_.clearance = 0;
  visible_.clear();
  std::uint64_t next_id = 0;
  for (DrawnLayer& drawn : layers_) {
    const Layer& layer = *drawn.layer;
    Pipeline& pipeline = *layer.pipeline;
    const LayerState old = std::exchange(drawn.state, LayerState(layer));
    if (old.pipeline != layer.pipeline || !layer.visible) {
      drawn.paint = {};
      drawn.normals.reset();
      drawn.boxes = {};
    }
    if (old.visible != layer.visible || old.matrix != layer.drawn_matrix()) forget_ghost();
    if (!layer.visible) continue;
    drawn.footprint = pipeline.footprint();
    pack_normals(drawn);
    const std::uint64_t stamp = ghost_stamp_of(layer);
    if (std::exchange(drawn.ghost_stamp, stamp) != stamp) forget_ghost();
    if (const auto& bounds = drawn.footprint.bounds)
      camera_.clearance = std::max(camera_.clearance, clearance_for(camera_, layer.placed(*bounds)));
    if (next_id + pipeline.cloud().layout().points > max_points)
      throw Error("at most {} points can be shown at once; hide a layer", with_commas(max_points));
    drawn.first_id = static_cast<std::uint32_t>(next_id);
    next_id += std::uint64_t{pipeline.cloud().layout().blocks()} * block_points;
    visible_.push_back(&drawn);
  }
  for (DrawnLayer* drawn : visible_) {
    drawn->projection =
        project(camera_, frame_.size, *drawn->layer, drawn->footprint, frame_.look.point_scale, frame_.thinning);
    if (slice_) slice_->adjust(drawn->projection);
    place_boxes(*drawn);
  }
}

void Renderer::place_boxes(DrawnLayer& drawn) const {
  const glm::dvec3 origin = target_for(*drawn.layer, camera_);
  BoxView view{.origin = {origin.x, origin.y, origin.z},
               .perspective = camera_.perspective,
               .near = static_cast<float>(camera_.near()),
               .size = {static_cast<float>(frame_.size.width), static_cast<float>(frame_.size.height)}};
  std::ranges::transform(rows_for(*drawn.layer, camera_, frame_.size, origin), view.rows.begin(),
                         [](glm::vec4 row) { return std::array{row.x, row.y, row.z, row.w}; });
  drawn.boxes.update(*drawn.layer->pipeline, slice_ ? BoxStyle::none : frame_.look.cluster_boxes, view);
}

void Renderer::pack_normals(DrawnLayer& drawn) const {
  const std::vector<ColumnPtr> columns = frame_.look.shaded ? drawn.layer->normals() : std::vector<ColumnPtr>();
  if (columns.empty()) return drawn.normals.reset();
  ResidentCloud& cloud = drawn.layer->pipeline->cloud();
  Paint paint{.kind = Paint::Kind::rgb, .gain = 0.5F, .bias = 0.5F};
  std::uint64_t stamp = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    paint.columns[axis] = cloud.view(*columns[axis]);
    stamp += columns[axis]->stamp();
  }
  (drawn.normals ? *drawn.normals : drawn.normals.emplace()).update(cloud, paint, stamp);
}

std::optional<Bounds> Renderer::slice_bounds() {
  std::optional<Bounds> whole;
  for (DrawnLayer& drawn : layers_) {
    const auto part = slice_ && drawn.layer->visible ? drawn.in_slice.bounds(*drawn.layer, *slice_) : std::nullopt;
    if (!whole) whole = part;
    for (std::size_t axis = 0; whole && part && axis < 3; ++axis) {
      whole->min[axis] = std::min(whole->min[axis], part->min[axis]);
      whole->max[axis] = std::max(whole->max[axis], part->max[axis]);
    }
  }
  return whole;
}

void Renderer::splat() {
  for (DrawnLayer* drawn : visible_) {
    Pipeline& pipeline = *drawn->layer->pipeline;
    const MaskView mask = slice_ ? drawn->in_slice.update(*drawn->layer, *slice_) : pipeline.stack().mask().view();
    Paint paint = pipeline.paint();
    if (slice_) paint.rejected = {};
    targets_->splat->compute(pipeline.cloud().engine(), pipeline.cloud().position(pipeline.stack().schema()), mask,
                             drawn->projection, paint, drawn->first_id);
  }
  if (!blends()) return;
  for (const DrawnLayer* drawn : visible_) {
    targets_->splat->blend(*drawn->layer->pipeline, drawn->projection, palette_for(*drawn->layer),
                           static_cast<float>(camera_.pixel_length(frame_.size, 1)), drawn->first_id);
  }
}

void Renderer::splat_ghost() {
  forget_ghost();
  for (const DrawnLayer* drawn : visible_) {
    ResidentCloud& cloud = drawn->layer->pipeline->cloud();
    const PositionView position = cloud.position(drawn->layer->pipeline->stack().schema());
    const Paint white{.kind = Paint::Kind::rgb, .columns = position, .gain = 0, .bias = 1};
    Paint paint = shows_own_colours(*drawn->layer) ? drawn->layer->pipeline->paint() : white;
    paint.rejected = {};
    targets_->ghost->splat.compute(cloud.engine(), position, cloud.live().view(), drawn->projection, paint,
                                   drawn->first_id);
  }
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
  if (!has_picture_ || count.x <= 0 || count.y <= 0) return std::nullopt;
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
    const DrawnLayer& drawn = **(std::ranges::upper_bound(visible_, ids[i], {}, &DrawnLayer::first_id) - 1);
    best = {drawn.layer, ids[i] - drawn.first_id, depths[i] - camera_.target_depth()};
    best_distance = distance;
  }
  return best;
}

Camera frame_view(Pipeline& pipeline, const std::optional<Bounds>& bounds, View view, Size size) {
  Camera camera;
  camera.look(view);
  camera.fit(framed_bounds(pipeline, bounds), size);
  return camera;
}

}  // namespace cloudsieve

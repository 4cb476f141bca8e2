#include "viewer/app/picture_pane.hpp"

#include "render/annotations.hpp"
#include "viewer/app/interface.hpp"
#include "viewer/tools/shape_handles.hpp"

namespace cloudsieve {

const Layer* PicturePane::marked_layer() const {
  return workspace_.rig.subject.size() > 1 ? &workspace_.current() : nullptr;
}

void PicturePane::follow_layers() { renderer_.show(workspace_.rig.subject, marked_layer()); }

void PicturePane::draw(bool in_full) {
  const Document& document = workspace_.document;
  const Size size = workspace_.rig.viewport.size;
  const Camera& camera = document.camera;
  const Look look = workspace_.is_ready() ? look_for_editing(document.look, workspace_.editor()) : document.look;
  convergence_.update(workspace_.rig.subject, glfwGetTime());
  const bool has_changed = !renderer_.has_drawn(camera, look, Thinning::size_at(std::exchange(level_, 0), size));
  if (const auto timed = timer_.take_timed()) thinning_.learn(*timed, timed_level_, kept_in(workspace_.rig.subject));
  const std::uint32_t level = in_full ? 0 : thinning_.level(has_changed, glfwGetTime());
  renderer_.thin(level);
  if (!timer_.is_pending()) timed_level_ = level;
  timer_.time([&] { return renderer_.draw(camera, look, Thinning::size_at(level, size), true); });
  level_ = level;
  drawn_look_ = look;
  show();
  if (has_changed) thinning_.moved_at(glfwGetTime());
}

void PicturePane::show() const { show_picture(renderer_, workspace_.rig.viewport); }

void PicturePane::annotate() {
  const Document& document = workspace_.document;
  const Viewport& viewport = workspace_.rig.viewport;
  std::span<const Measurement> measurements = document.measurements;
  if (workspace_.opener.preview()) measurements = {};
  Sketch sketch = sketch_;
  workspace_.sketch_volumes(sketch);
  drape_.draw(sketch.maps, renderer_, viewport.lower_left, viewport.size);
  cloudsieve::annotate(canvas_, {workspace_.rig.subject, marked_layer(), document.camera, drawn_look_, measurements,
                                 viewport.size, dp(1) * static_cast<float>(viewport.density), &sketch});
  canvas_.finish(viewport.lower_left, viewport.size);
}

void show_picture(const Renderer& renderer, const Viewport& viewport) {
  const glm::ivec2 near = viewport.lower_left;
  const glm::ivec2 far = near + glm::ivec2(viewport.size.width, viewport.size.height);
  glBlitNamedFramebuffer(renderer.framebuffer(), 0, 0, 0, renderer.size().width, renderer.size().height, near.x, near.y,
                         far.x, far.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

}  // namespace cloudsieve

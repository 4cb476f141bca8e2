#pragma once

#include "document/convergence.hpp"
#include "document/sketch.hpp"
#include "render/canvas.hpp"
#include "render/drape.hpp"
#include "viewer/app/frame_timer.hpp"
#include "viewer/app/thinning.hpp"
#include "viewer/app/workspace.hpp"

namespace cloudsieve {

/// The main picture: the layers through the document's camera, thinned while they move, and the labels over them.
class PicturePane {
 public:
  explicit PicturePane(Workspace& workspace) : workspace_(workspace), renderer_(*workspace.loader.engine()->device) {}

  /// After any edit, and before the picture is drawn or picked from.
  void follow_layers();
  /// Draws the layers if anything has changed, and puts the picture in the window.
  void draw(bool in_full);
  /// Puts the last picture there.
  void show() const;
  void annotate();

  [[nodiscard]] const Renderer& renderer() const { return renderer_; }
  [[nodiscard]] Sketch& sketch() { return sketch_; }
  [[nodiscard]] FrameTimer& timer() { return timer_; }
  /// Whether a layer is still on its way to its fit.
  [[nodiscard]] bool is_gliding() const { return convergence_.is_moving(); }
  /// Of the last picture, or 0 if that could not be drawn.
  [[nodiscard]] std::uint32_t thinning() const { return level_; }

 private:
  /// The layer whose box stands out, where there are several.
  [[nodiscard]] const Layer* marked_layer() const;

  Workspace& workspace_;
  Renderer renderer_;
  Canvas canvas_;
  Drape drape_;
  Convergence convergence_;
  Sketch sketch_;
  FrameTimer timer_;
  Thinning thinning_;
  std::uint32_t level_ = 0;
  std::uint32_t timed_level_ = 0;
  Look drawn_look_;
};

/// Stretches a renderer's last picture over a part of the window.
void show_picture(const Renderer& renderer, const Viewport& viewport);

}  // namespace cloudsieve

#pragma once

#include <memory>
#include <optional>

#include "document/session.hpp"
#include "document/sketch.hpp"

namespace cloudsieve {

struct ViewerOptions {
  std::optional<Backend> backend;
  Session session;
};

/// The window. Its OpenGL context is current from its making, and must be at every call and at its end.
class Viewer {
 public:
  /// It shows nothing until open() or show().
  explicit Viewer(const ViewerOptions& options);
  ~Viewer();
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;

  /// Starts reading the session's files, or with none the sample, in the background.
  void open();

  [[nodiscard]] std::shared_ptr<Engine> engine() const;
  /// Shows pipelines of engine() or of the CPU, with their own steps, as the session's layers. Their owner may change
  /// them between frames.
  void show(std::span<const std::shared_ptr<Pipeline>> pipelines);
  /// It is drawn over them.
  [[nodiscard]] Sketch& sketch();

  [[nodiscard]] const Camera& camera() const;
  void set_camera(const Camera& camera);
  /// Moves the camera so that a box fills the picture, or the kept points do once the steps are done.
  void frame(const Bounds& bounds);
  void frame_kept();

  /// Takes in the input and draws one frame, without waiting for more. False once the user has closed the window.
  bool draw_frame();
  /// Sleeps until another frame is needed, or for at most so long.
  void wait(std::optional<double> seconds = std::nullopt);
  /// Draws frames as they are needed, until the window is closed. Returns whether it had a cloud to show by then.
  bool run();

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace cloudsieve

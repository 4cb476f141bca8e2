#pragma once

#include <memory>

#include "cloudsieve/scene.hpp"

namespace cloudsieve::v1 {

/// The viewer, on a cloud that its owner may change between frames. Edits in the panel change the cloud's steps.
/// There is one at a time, on the main thread, and it closes with its scope. If it opens with no point to show, it
/// frames the first that arrive.
class Window {
 public:
  explicit Window(Cloud& cloud, const Look& look = {});
  explicit Window(const Scene& scene, const Look& look = {});
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  /// Takes the input and draws one frame. False once the user has asked to close the window.
  bool draw();
  /// Sleeps until there is something new to draw, or for `seconds` at most.
  void wait(double seconds);

  /// In place of the last one.
  void set_overlay(const Scene::Overlay& overlay);
  void set_camera(const Scene::Camera& camera);
  /// Where the user, or the program, has put it.
  [[nodiscard]] Scene::Camera camera() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Returns once the user has closed the window.
void show(Cloud& cloud, const Look& look = {});
void show_scene(const Scene& scene, const Look& look = {});

}  // namespace cloudsieve::v1

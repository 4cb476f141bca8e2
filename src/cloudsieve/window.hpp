#pragma once

#include <memory>

#include "cloudsieve/picture.hpp"

namespace cloudsieve::v1 {

/// The viewer, on a cloud that its owner may change between frames. Edits in the panel change the cloud's steps.
/// There is one at a time, on the main thread, and it closes with its scope.
class Window {
 public:
  explicit Window(Cloud& cloud, const Look& look = {});
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  /// Takes the input and draws one frame. False once the user has asked to close the window.
  bool draw();
  /// Sleeps until there is something new to draw, or for `seconds` at most.
  void wait(double seconds);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Returns once the user has closed the window.
void show(Cloud& cloud, const Look& look = {});

}  // namespace cloudsieve::v1

#pragma once

#include <functional>
#include <memory>

namespace cloudsieve::gl {

/// An OpenGL context with no window, through EGL, on the best device: NVIDIA, then other hardware, then software.
/// It is current on the thread that made it for as long as it lives.
class HeadlessContext {
 public:
  HeadlessContext();

 private:
  std::unique_ptr<void, std::function<void(void*)>> context_;
};

}  // namespace cloudsieve::gl

#pragma once

#include <GLFW/glfw3.h>

#include <memory>
#include <string>

namespace cloudsieve::gl {

/// The program's one window. Its OpenGL context is current on the main thread for as long as it lives.
class Window {
 public:
  enum class Visibility : bool { hidden, shown };

  explicit Window(const std::string& title, Visibility visibility = Visibility::shown);

  [[nodiscard]] GLFWwindow* handle() const { return window_.get(); }

 private:
  std::unique_ptr<GLFWwindow, decltype(&glfwDestroyWindow)> window_{nullptr, glfwDestroyWindow};
};

/// Ends GLFW, which hands on the clipboard. A Window never does, since a library's caller may have windows too.
void end_windows();

}  // namespace cloudsieve::gl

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
  struct Library {
    Library();
    ~Library() { glfwTerminate(); }
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
  };
  Library library_;
  std::unique_ptr<GLFWwindow, decltype(&glfwDestroyWindow)> window_{nullptr, glfwDestroyWindow};
};

}  // namespace cloudsieve::gl

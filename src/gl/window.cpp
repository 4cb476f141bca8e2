#include "gl/window.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/error.hpp"
#include "gl/driver.hpp"

namespace cloudsieve::gl {
namespace {

const char* last_error() {
  const char* text = nullptr;
  glfwGetError(&text);
  return text != nullptr ? text : "no reason given";
}

/// It does nothing if GLFW has been started.
void start_glfw() {
  // Otherwise the search for Wayland prints an error on its way to X11.
  if (std::getenv("WAYLAND_DISPLAY") == nullptr) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
  // A bundled Xlib looks for its locales only where it was built, and without them sets no title and composes no keys.
  setenv("XLOCALEDIR", "/usr/share/X11/locale", 0);
  if (glfwInit() == GLFW_FALSE) {
    throw Error("cannot open a window ({}); `cloudsieve render` draws without one", last_error());
  }
}

}  // namespace

void end_windows() { glfwTerminate(); }

Window::Window(const std::string& title, Visibility visibility) {
  start_glfw();
  int width = 1600;
  int height = 900;
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
    // Most of a large screen, and all of a small one.
    width = std::max(std::min(width, 1280), width * 5 / 6);
    height = std::max(std::min(height, 720), height * 5 / 6);
  }
  glfwDefaultWindowHints();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_VISIBLE, visibility == Visibility::shown ? GLFW_TRUE : GLFW_FALSE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_ALPHA_BITS, 0);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "cloudsieve");
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "cloudsieve");
  window_.reset(glfwCreateWindow(width, height, title.c_str(), nullptr, nullptr));
  if (!window_) throw Error("cannot open an OpenGL 4.5 window ({}); see `cloudsieve doctor`", last_error());
  glfwDefaultWindowHints();
  glfwSetWindowSizeLimits(handle(), 640, 400, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(handle());
  glfwSwapInterval(1);
  load_functions([](const char* name) { return reinterpret_cast<void*>(glfwGetProcAddress(name)); });
}

}  // namespace cloudsieve::gl

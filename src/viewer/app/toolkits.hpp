#pragma once

struct GLFWwindow;
struct ImGuiContext;

namespace cloudsieve {

/// What GLFW and Dear ImGui each take to be current. A library's caller may use both for windows of its own.
struct Toolkits {
  GLFWwindow* window = nullptr;
  ImGuiContext* interface = nullptr;

  static Toolkits current();
};

/// Makes these current, and at its end puts back the caller's. It belongs inside a gl::BindingScope, since GLFW binds
/// a window's context as it makes it current.
class ToolkitScope {
 public:
  explicit ToolkitScope(const Toolkits& toolkits);
  ~ToolkitScope();
  ToolkitScope(const ToolkitScope&) = delete;
  ToolkitScope& operator=(const ToolkitScope&) = delete;

 private:
  Toolkits before_ = Toolkits::current();
};

}  // namespace cloudsieve

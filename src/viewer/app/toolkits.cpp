#include "viewer/app/toolkits.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>

namespace cloudsieve {
namespace {

void make_current(const Toolkits& toolkits) {
  if (toolkits.window != nullptr) glfwMakeContextCurrent(toolkits.window);
  ImGui::SetCurrentContext(toolkits.interface);
}

}  // namespace

Toolkits Toolkits::current() { return {glfwGetCurrentContext(), ImGui::GetCurrentContext()}; }

ToolkitScope::ToolkitScope(const Toolkits& toolkits) {
  // Where the caller has no window, ours stays current for GLFW, and may close within the scope.
  if (before_.window == toolkits.window) before_.window = nullptr;
  make_current(toolkits);
}

ToolkitScope::~ToolkitScope() { make_current(before_); }

}  // namespace cloudsieve

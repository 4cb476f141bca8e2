#include "viewer/app/interface.hpp"

#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "viewer/app/lettering.hpp"

namespace cloudsieve {
namespace {

std::vector<std::pair<int, int>> presses;
std::vector<std::string> dropped;
bool had_drop = false;
std::set<int> held;
std::set<int> tapped;  ///< Since the last frame, and perhaps let go again.

void on_key(GLFWwindow* /*window*/, int key, int scancode, int action, int modifiers) {
  if (action == GLFW_RELEASE) held.erase(key);
  if (action != GLFW_PRESS) return;
  if ((modifiers & ~GLFW_MOD_SHIFT) == 0) {
    held.insert(key);
    tapped.insert(key);
  }
  // GLFW names keys by their place on a US keyboard, but a shortcut goes by the letter on the key.
  const char* name = glfwGetKeyName(key, scancode);
  if (name != nullptr && name[0] >= 'a' && name[0] <= 'z') key = GLFW_KEY_A + (name[0] - 'a');
  presses.emplace_back(key, modifiers);
}

void on_drop(GLFWwindow* /*window*/, int count, const char** paths) { dropped.assign(paths, paths + count); }

/// Esc closes an open menu, and then means nothing to the dialog or the tool beneath it.
void close_menus_on_escape() {
  constexpr std::pair escape{GLFW_KEY_ESCAPE, 0};
  if (std::ranges::count(presses, escape) == 0) return;
  const auto& popups = ImGui::GetCurrentContext()->OpenPopupStack;
  const int open = popups.Size;
  ImGui::ClosePopupsExceptModals();
  if (popups.Size < open) std::erase(presses, escape);
}

void set_theme(float scale) {
  ImGuiStyle& style = ImGui::GetStyle();
  style = ImGuiStyle();
  style.FontSizeBase = 15;
  style.WindowMinSize = {1, 1};
  style.WindowPadding = {14, 12};
  style.FramePadding = {8, 5};
  style.ItemSpacing = {8, 7};
  style.WindowBorderSize = 0;
  style.ChildBorderSize = 0;
  style.FrameRounding = style.GrabRounding = 5;
  style.ChildRounding = style.PopupRounding = 8;
  style.ScrollbarSize = 10;
  style.GrabMinSize = 8;
  style.DisabledAlpha = 0.4F;
  style.ScaleAllSizes(scale);
  style.FontScaleDpi = scale;

  const auto paint = [&](ImU32 colour, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  paint(colours::panel, {ImGuiCol_WindowBg});
  paint(colours::card, {ImGuiCol_PopupBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
  paint(colours::well, {ImGuiCol_FrameBg, ImGuiCol_FrameBgActive});
  paint(colours::control,
        {ImGuiCol_Button, ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_FrameBgHovered, ImGuiCol_ScrollbarGrab});
  paint(colours::hover, {ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive, ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive,
                         ImGuiCol_TextSelectedBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
  paint(colours::chosen, {ImGuiCol_Header});
  paint(colours::text, {ImGuiCol_Text});
  paint(colours::quiet, {ImGuiCol_TextDisabled});
  paint(colours::kept, {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram, ImGuiCol_NavCursor});
  paint(0, {ImGuiCol_ScrollbarBg, ImGuiCol_ChildBg});
  paint(IM_COL32(0, 0, 0, 130), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

Interface::Interface(const gl::Window& window) : window_(window.handle()) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().MouseDoubleClickTime = 0.45F;
  load_fonts();
  glfwSetDropCallback(window.handle(), on_drop);
  glfwSetKeyCallback(window.handle(), on_key);
  ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
  ImGui_ImplOpenGL3_Init("#version 450 core");
}

void Interface::set_zoom(float zoom) {
  const float scale = zoom * ImGui_ImplGlfw_GetContentScaleForWindow(window_);
  if (std::exchange(scale_, scale) != scale) set_theme(scale);
}

Interface::~Interface() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void Interface::begin_frame() {
  load_fonts();
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  close_menus_on_escape();
  had_drop = !dropped.empty();
}

void Interface::end_frame() {
  presses.clear();
  tapped.clear();
  // A dialog's backdrop would fade in over frames that an idle window does not draw.
  ImGui::GetCurrentContext()->DimBgRatio = 1;
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void Interface::unwinding(const std::function<void()>& widgets) {
  ImGuiErrorRecoveryState state;
  ImGui::ErrorRecoveryStoreState(&state);
  try {
    widgets();
  } catch (...) {
    // Dear ImGui takes each thing that it ends for a programmer's mistake, and would say so.
    ImGuiIO& io = ImGui::GetIO();
    const auto report = [&](bool on) {
      io.ConfigErrorRecoveryEnableAssert = io.ConfigErrorRecoveryEnableDebugLog = io.ConfigErrorRecoveryEnableTooltip =
          on;
    };
    report(false);
    ImGui::ErrorRecoveryTryToRecoverState(&state);
    report(true);
    throw;
  }
}

bool Interface::has_input() {
  const ImGuiContext& context = *ImGui::GetCurrentContext();
  return !context.InputEventsTrail.empty() || !context.InputEventsQueue.empty() || had_drop;
}

std::vector<std::string> Interface::take_dropped() { return std::exchange(dropped, {}); }

bool Interface::is_held(int key) { return held.contains(key) || tapped.contains(key); }

bool Interface::was_pressed(int key, int modifiers) {
  return std::ranges::count(presses, std::pair{key, modifiers}) > 0;
}

ImFont* bold_font() { return ImGui::GetIO().Fonts->Fonts[1]; }

float dp(float length) { return length * ImGui::GetStyle().FontScaleDpi; }

}  // namespace cloudsieve

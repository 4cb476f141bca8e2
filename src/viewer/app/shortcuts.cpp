#include "viewer/app/shortcuts.hpp"

#include "document/sensor_view.hpp"
#include "viewer/widgets/widgets.hpp"

namespace cloudsieve {
namespace {

constexpr int control = GLFW_MOD_CONTROL;
constexpr int shift = GLFW_MOD_SHIFT;
constexpr float zoom_step = 0.25;

struct Line {
  const char* input;  ///< Null for a heading.
  const char* meaning;
};

const std::array<std::vector<Line>, 2> sheet{{
    {{nullptr, "CAMERA"},
     {"Drag", "Orbit about the point under the cursor"},
     {"Right or Shift drag", "Pan"},
     {"Scroll", "Zoom to the cursor"},
     {"Double-click", "Focus on a point"},
     {"W A S D, Q E", "Fly; faster with Shift"},
     {"F", "Fit the kept points"},
     {"0, 1, 2, 3, 4", "3D, top, front, side, from the sensor"},
     {"P", "Perspective or orthographic"},
     {nullptr, "TOOLS"},
     {"I", "Inspect a point"},
     {"M, N, V", "Measure a distance, an angle, a volume"},
     {"L", "Lasso"},
     {"G", "Move a layer, or align it"},
     {"Enter", "Finish an outline"},
     {"Esc", "Close a menu, or put the tool down"},
     {"Ctrl+Z, Ctrl+Shift+Z", "Undo, redo"},
     {nullptr, "PANELS"},
     {"[ and ]", "Previous or next layer"},
     {"T, Shift+T", "Flip between the layers, or stop"},
     {"Ctrl+scroll", "Zoom a histogram"},
     {"Ctrl +, Ctrl -, Ctrl 0", "Larger, smaller, as the screen asks"}},
    {{nullptr, "PROFILE"},
     {"X, Shift+X", "Lay out a section, or close it"},
     {"Up, Down", "Step it; finer with Shift"},
     {"Comma, Full stop", "Turn it; finer with Shift"},
     {"- and =", "Thinner, thicker"},
     {"C, U, B", "Classify inside, above, below"},
     {nullptr, "FRAMES"},
     {"Space", "Play or pause"},
     {"Left, Right", "Previous or next frame"},
     {nullptr, "FILES"},
     {"Ctrl+O", "Open"},
     {"Ctrl+L", "Add a layer"},
     {"Ctrl+Shift+O", "Add files to this layer"},
     {"Ctrl+S", "Save the points"},
     {"Ctrl+Shift+S", "Save the session"},
     {"Ctrl+P", "Save a picture"},
     {"F12, Shift+F12", "Snap the points, or the window"},
     {"Ctrl+Q", "Quit"}},
}};

bool pressed(int key, int modifiers = 0) { return Interface::was_pressed(key, modifiers); }

void window_keys(Workspace& workspace) {
  Preferences& preferences = workspace.preferences;
  if (pressed(GLFW_KEY_EQUAL, control) || pressed(GLFW_KEY_EQUAL, control | shift) || pressed(GLFW_KEY_KP_ADD, control))
    preferences.set_zoom(preferences.zoom + zoom_step);
  if (pressed(GLFW_KEY_MINUS, control) || pressed(GLFW_KEY_KP_SUBTRACT, control))
    preferences.set_zoom(preferences.zoom - zoom_step);
  if (pressed(GLFW_KEY_0, control)) preferences.set_zoom(1);
  if (pressed(GLFW_KEY_O, control)) workspace.prompt.dialog = Dialog::open;
  if (pressed(GLFW_KEY_O, control | shift)) workspace.prompt.dialog = Dialog::add_files;
  if (pressed(GLFW_KEY_L, control)) workspace.prompt.dialog = Dialog::add_layer;
  if (pressed(GLFW_KEY_F1) || pressed(GLFW_KEY_SLASH, shift)) workspace.prompt.dialog = Dialog::shortcuts;
  if (!pressed(GLFW_KEY_ESCAPE)) return;
  workspace.notice = {};
  if (workspace.opener.is_busy()) return workspace.opener.cancel();
  if (std::exchange(workspace.focus.tool, Tool::inspect) != Tool::inspect) return;
  workspace.focus.inspected.reset();
  workspace.focus.step.reset();
}

void view_keys(Workspace& workspace) {
  for (const View view : {View::iso, View::top, View::front, View::side}) {
    if (pressed(GLFW_KEY_0 + static_cast<int>(view))) workspace.rig.look_from(view);
  }
  if (pressed(GLFW_KEY_4) && workspace.is_ready()) look_from_sensor(workspace.rig.camera, workspace.current());
  if (pressed(GLFW_KEY_F)) workspace.rig.fit();
  if (pressed(GLFW_KEY_P)) workspace.rig.camera.perspective = !workspace.rig.camera.perspective;
}

void layer_keys(const Layers& layers, Focus& focus) {
  const bool goes_on = pressed(GLFW_KEY_RIGHT_BRACKET);
  if (!goes_on && !pressed(GLFW_KEY_LEFT_BRACKET)) return;
  const std::size_t place = std::ranges::find(layers, focus.layer, &Layer::id) - layers.begin();
  focus = {.layer = layers[(place + (goes_on ? 1 : layers.size() - 1)) % layers.size()]->id};
}

void editing_keys(Workspace& workspace) {
  for (const auto& [key, tool] : {std::pair{GLFW_KEY_I, Tool::inspect},
                                  {GLFW_KEY_M, Tool::distance},
                                  {GLFW_KEY_N, Tool::angle},
                                  {GLFW_KEY_V, Tool::volume},
                                  {GLFW_KEY_G, Tool::align},
                                  {GLFW_KEY_X, Tool::section},
                                  {GLFW_KEY_L, Tool::lasso}}) {
    if (pressed(key)) workspace.focus.tool = tool;
  }
  if (pressed(GLFW_KEY_S, control)) workspace.prompt.dialog = Dialog::save_points;
  if (pressed(GLFW_KEY_S, control | shift) && workspace.has_files()) workspace.prompt.dialog = Dialog::save_session;
  if (pressed(GLFW_KEY_P, control)) workspace.prompt.dialog = Dialog::save_picture;
  if (pressed(GLFW_KEY_Z, control)) workspace.undo();
  if (pressed(GLFW_KEY_Z, control | shift) || pressed(GLFW_KEY_Y, control)) workspace.redo();
  if (pressed(GLFW_KEY_X, shift)) workspace.document.profile.reset();
  layer_keys(workspace.document.layers, workspace.focus);
  if (pressed(GLFW_KEY_T)) workspace.flip.next(workspace.document.layers, workspace.focus);
  if (pressed(GLFW_KEY_T, shift)) workspace.flip.stop(workspace.document.layers);
  if (!workspace.playback) return;
  if (pressed(GLFW_KEY_SPACE)) workspace.playback->play(!workspace.playback->is_playing());
  if (ImGui::IsKeyPressed(ImGuiKey_LeftArrow)) workspace.playback->step(-1);
  if (ImGui::IsKeyPressed(ImGuiKey_RightArrow)) workspace.playback->step(1);
}

}  // namespace

void handle_shortcuts(Workspace& workspace) {
  if (pressed(GLFW_KEY_Q, control)) workspace.quit();
  if (ImGui::GetIO().WantTextInput || workspace.prompt.dialog != Dialog::none) return;
  if (ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup)) return;
  window_keys(workspace);
  if (workspace.has_cloud()) view_keys(workspace);
  if (workspace.is_ready()) editing_keys(workspace);
}

void draw_shortcut_sheet() {
  const float left = ImGui::GetCursorPosX();
  const float width = room() / 2 + dp(16);
  const bool is_side_by_side = room() >= dp(800);
  for (std::size_t column = 0; column < sheet.size(); ++column) {
    if (column > 0 && is_side_by_side) ImGui::SameLine(left + width);
    ImGui::BeginGroup();
    for (const auto& [input, meaning] : sheet[column]) {
      if (input == nullptr) {
        heading(meaning);
        continue;
      }
      text(input, colours::kept);
      ImGui::SameLine(dp(150));
      text(meaning);
    }
    ImGui::EndGroup();
  }
}

}  // namespace cloudsieve

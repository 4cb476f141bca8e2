#include "viewer/panels/profile_bar.hpp"

#include <algorithm>
#include <cmath>

#include "pipeline/value_text.hpp"
#include "viewer/app/profile_view.hpp"
#include "viewer/tools/shape.hpp"
#include "viewer/widgets/class_picker.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

constexpr double turn_degrees = 5;
/// Of a step or a turn, with Shift.
constexpr double fine_share = 0.2;
/// In dp: what the bar needs for its words, and then for sliders too; and what the tools need for their labels.
constexpr float worded_width = 560;
constexpr float sliders_width = 700;
constexpr float labelled_width = 790;

struct SideTool {
  Stroke::Side side;
  Icon icon;
  const char* name;
  const char* tip;
  int key;
};
constexpr std::array<SideTool, 3> side_tools{{
    {Stroke::Side::inside, Icon::lasso, "Inside", "Classify the section's points in an outline that you draw (C)",
     GLFW_KEY_C},
    {Stroke::Side::above, Icon::above, "Above", "Classify the section's points above a line (U)", GLFW_KEY_U},
    {Stroke::Side::below, Icon::below, "Below", "Classify the section's points below a line (B)", GLFW_KEY_B},
}};

double share_now() { return ImGui::GetIO().KeyShift ? fine_share : 1; }
void step(Section& section, double way) { section = tidied(section.stepped(way * share_now() * section.thickness)); }

void turn(Section& section, double way) {
  if (!section.level) section = tidied(section.turned(way * share_now() * turn_degrees));
}

void move_buttons(Section& section) {
  ImGui::PushItemFlag(ImGuiItemFlags_ButtonRepeat, true);
  const auto moves = [&](Icon icon, const char* name, const char* tip, bool enabled) {
    const bool pressed = tool_button(icon, name, tip, {.enabled = enabled, .side = 25});
    ImGui::SameLine(0, dp(2));
    return pressed;
  };
  if (moves(Icon::up, "Step on", "Step on by the thickness (Up; a fifth with Shift)", true)) step(section, 1);
  if (moves(Icon::back, "Step back", "Step back (Down)", true)) step(section, -1);
  if (moves(Icon::anticlockwise, "Turn left", "Turn by 5° (Comma; 1° with Shift)", !section.level)) turn(section, 1);
  if (moves(Icon::clockwise, "Turn right", "Turn the other way (Full stop)", !section.level)) turn(section, -1);
  ImGui::PopItemFlag();
}

/// A label, a slider and a box, or as many of them as a bar of this width has room for.
bool setting(const std::string& name, const char* label, const char* tip, double& value, const Scale& scale,
             float width) {
  ImGui::SameLine(0, dp(14));
  if (width >= dp(worded_width)) {
    ImGui::AlignTextToFramePadding();
    text(label, colours::quiet);
    ImGui::SameLine(0, dp(6));
  }
  bool is_dragged = false;
  if (width >= dp(sliders_width)) {
    is_dragged = slider(name + " slider", value, scale, std::min((width - dp(worded_width)) / 2 - dp(6), dp(150)));
    tooltip(tip);
    ImGui::SameLine(0, dp(6));
  }
  const bool is_typed = number_box(name, value, dp(56));
  tooltip(tip);
  return is_typed || is_dragged;
}

void settings(Profile& profile, std::array<double, 2> heights, float width) {
  Section& section = profile.section;
  const double size = section.level ? std::max(heights[1] - heights[0], 1e-6) : section.length();
  if (double thickness = section.thickness;
      setting("section thickness", "Thickness", "How deep the section is (- and =)", thickness,
              {size / 1000, size / 2, true}, width)) {
    Section{section.from, section.to, thickness}.check();
    section.thickness = thickness;
  }
  if (section.level) {
    const Scale scale{heights[0], heights[1], false, grain_for(size / 200)};
    if (setting("section height", "Height", "Of the section's middle", *section.level, scale, width))
      section = tidied(section);
    return;
  }
  const auto [least, most] = Profile::exaggeration_limits;
  if (setting("exaggeration", "Vertical ×", "The vertical exaggeration", profile.exaggeration, {1, 20, true}, width))
    profile.exaggeration = std::clamp(rounded_to(profile.exaggeration, 0.01), least, most);
}

void end_buttons(Section& section, double height, ProfileRequests& requests) {
  align_right(width_of("Level") + dp(18) + 3 * (std::round(dp(25)) + dp(2)));
  if (flat_button("Level", "Lay the section flat, for a floor plan", section.level.has_value())) {
    section.level = section.level ? std::nullopt : std::optional(rounded_to(height, section.thickness / 10));
    requests.fit = true;
  }
  ImGui::SameLine(0, dp(2));
  requests.fit |= tool_button(Icon::fit, "Fit the profile", "Frame the section's points (F)", {.side = 25});
  ImGui::SameLine(0, dp(2));
  if (tool_button(Icon::more, "profile menu", "", {.side = 25})) ImGui::OpenPopup("menu");
  ImGui::SameLine(0, dp(2));
  requests.close = tool_button(Icon::close, "Close the profile", "Close the profile (Shift+X)", {.side = 25});
}

void menu(Section& section, ProfileRequests& requests) {
  if (!ImGui::BeginPopup("menu")) return;
  requests.keep = menu_row("Keep only the section");
  tooltip("Add a step that drops this layer's other points, so that they are not saved");
  if (!section.level && menu_row("Look from the other side")) {
    std::swap(section.from, section.to);
    requests.fit = true;
  }
  ImGui::EndPopup();
}

void take_up(StrokeTool& tool, Stroke::Side side, const LayerEditor& editor) {
  const bool was_in_hand = std::exchange(editor.focus.tool, Tool::classify) == Tool::classify;
  tool.side = side;
  if (!was_in_hand) show_classes(editor);
}

}  // namespace

float profile_bar_height() { return std::round(dp(38)); }

ProfileRequests draw_profile_bar(Profile& profile, ImVec2 corner, float width, double height,
                                 std::array<double, 2> heights) {
  ProfileRequests requests;
  begin_bar("profile bar", corner, {corner.x + width, corner.y + profile_bar_height()}, colours::panel, {0, 0});
  ImGui::InvisibleButton("divide", {width, dp(6)});
  ui_report::note("profile edge");
  const bool is_lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
  if (is_lit) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1))
    requests.top = ImGui::GetMousePos().y - dp(3);
  ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + width, corner.y + (is_lit ? dp(2) : 1)},
                                            is_lit ? colours::kept : colours::line);

  ImGui::SetCursorPos({dp(8), std::round(dp(7))});
  ImGui::BeginChild("controls", {width - dp(16), 0}, 0,
                    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  move_buttons(profile.section);
  settings(profile, heights, width);
  end_buttons(profile.section, height, requests);
  menu(profile.section, requests);
  ImGui::EndChild();
  ImGui::End();
  return requests;
}

void handle_section_keys(Section& section) {
  if (ImGui::GetIO().KeyCtrl) return;
  if (ImGui::IsKeyPressed(ImGuiKey_UpArrow)) step(section, 1);
  if (ImGui::IsKeyPressed(ImGuiKey_DownArrow)) step(section, -1);
  if (ImGui::IsKeyPressed(ImGuiKey_Comma)) turn(section, 1);
  if (ImGui::IsKeyPressed(ImGuiKey_Period)) turn(section, -1);
  // Through 1, 2, 5 and 10.
  const auto thicken = [&](double factor) {
    const double thickness = round_step(factor * section.thickness);
    section.thickness = rounded_to(thickness, thickness / 10);
  };
  if (Interface::was_pressed(GLFW_KEY_MINUS) || Interface::was_pressed(GLFW_KEY_KP_SUBTRACT)) thicken(0.99);
  if (Interface::was_pressed(GLFW_KEY_EQUAL) || Interface::was_pressed(GLFW_KEY_KP_ADD)) thicken(2.51);
}

void draw_stroke_tools(StrokeTool& tool, const LayerEditor& editor, const Viewport& viewport) {
  const bool is_roomy = viewport.max().x - viewport.min().x >= dp(labelled_width);
  begin_plate("stroke tools", {viewport.max().x - dp(8), viewport.min().y + dp(8)}, {1, 0}, {4, 4});
  for (const SideTool& each : side_tools) {
    const bool is_lit = editor.focus.tool == Tool::classify && tool.side == each.side;
    if (&each != side_tools.data()) ImGui::SameLine(0, dp(2));
    if (!tool_button(each.icon, each.name, each.tip, {.labelled = is_roomy, .lit = is_lit, .side = 25})) continue;
    take_up(tool, each.side, editor);
    if (is_lit) editor.focus.tool = Tool::inspect;
  }
  divider();
  const float width = dp(is_roomy ? 168 : 104);
  class_set_choice("stroke from", tool.label.from, editor.pipeline().numbers().classes, width);
  tooltip("Only points of these classes change");
  ImGui::SameLine(0, dp(6));
  ImGui::AlignTextToFramePadding();
  text("to", colours::quiet);
  ImGui::SameLine(0, dp(6));
  if (std::optional code = tool.label.code; class_choice("stroke class", code, width) && code) tool.label.code = *code;
  tooltip("The class that they get");
  ImGui::End();
}

void handle_stroke_keys(StrokeTool& tool, const LayerEditor& editor) {
  for (const SideTool& each : side_tools) {
    if (Interface::was_pressed(each.key)) take_up(tool, each.side, editor);
  }
}

}  // namespace cloudsieve

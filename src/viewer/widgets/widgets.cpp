#include "viewer/widgets/widgets.hpp"

#include <algorithm>
#include <cmath>

#include "viewer/app/lettering.hpp"
#include "viewer/app/wording.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                                   ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoBringToFrontOnFocus;

/// The ground of a flat button, which is also its answer to the mouse.
bool flat_ground(const std::string& name, ImVec2 size, bool lit) {
  const bool pressed = ImGui::InvisibleButton(name.c_str(), size);
  ui_report::note(name, lit ? "on" : "off");
  if (lit || ImGui::IsItemHovered()) {
    ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                              lit ? colours::chosen : colours::control, dp(6));
  }
  return pressed;
}

}  // namespace

void text(std::string_view words, ImU32 colour) {
  ask_for_letters(words);
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopStyleColor();
}

void bold_text(std::string_view words, float size, ImU32 colour) {
  ImGui::PushFont(bold_font(), size);
  text(words, colour);
  ImGui::PopFont();
}

void wrapped_text(std::string_view words, ImU32 colour) {
  ImGui::PushTextWrapPos();
  text(words, colour);
  ImGui::PopTextWrapPos();
}

void right_text(std::string_view words, ImU32 colour, float inset) {
  align_right(width_of(words) + inset);
  text(words, colour);
}

void text_at(ImVec2 start, std::string_view words, ImU32 colour) {
  ask_for_letters(words);
  ImGui::GetWindowDrawList()->AddText({std::round(start.x), std::round(start.y - ImGui::GetFontSize() / 2)},
                                      ImGui::GetColorU32(colour), words.data(), words.data() + words.size());
}

float width_of(std::string_view words) { return ImGui::CalcTextSize(words.data(), words.data() + words.size()).x; }

std::string fitted(std::string_view words, float width) {
  if (width_of(words) <= width) return std::string(words);
  const char* end = nullptr;
  ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), width - width_of("…"), 0, words.data(),
                                  words.data() + words.size(), &end);
  return std::string(words.substr(0, end - words.data())) + "…";
}

float room() { return std::max(ImGui::GetContentRegionAvail().x, 1.0F); }

float share_of_row(int parts) {
  const auto count = static_cast<float>(parts);
  return std::max((room() - (count - 1) * ImGui::GetStyle().ItemSpacing.x) / count, 1.0F);
}

void align_right(float width) {
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - width);
}

void heading(std::string_view words) {
  ImGui::Dummy({0, dp(3)});
  bold_text(words, 12, colours::quiet);
}

void row_label(std::string_view words, float width) {
  const float start = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  text(words, colours::quiet);
  ImGui::SameLine();
  ImGui::SetCursorPosX(start + dp(width));
  ImGui::SetNextItemWidth(-1);
}

void tooltip(std::string_view words) {
  if (words.empty() || ImGui::IsItemActive()) return;
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {dp(10), dp(7)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, dp(6));
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
  if (ImGui::BeginItemTooltip()) {
    ImGui::PushTextWrapPos(dp(340));
    text(words);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
  }
  ImGui::PopStyleVar(3);
}

void begin_bar(const char* name, ImVec2 min, ImVec2 max, ImU32 colour, ImVec2 padding) {
  ImGui::SetNextWindowPos(min);
  ImGui::SetNextWindowSize({std::max(max.x - min.x, 1.0F), std::max(max.y - min.y, 1.0F)});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, colour);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {dp(padding.x), dp(padding.y)});
  ImGui::Begin(name, nullptr, fixed | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
}

void begin_plate(const char* name, ImVec2 place, ImVec2 pivot, ImVec2 padding, float width, float max_height) {
  ImGui::SetNextWindowPos(place, ImGuiCond_Always, pivot);
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width > 0 ? width : FLT_MAX, std::max(max_height, 1.0F)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {dp(padding.x), dp(padding.y)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, dp(8));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::Begin(name, nullptr, fixed | ImGuiWindowFlags_AlwaysAutoResize);
  ImGui::PopStyleVar(3);
}

void divider() {
  ImGui::SameLine(0, dp(7));
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float height = ImGui::GetItemRectSize().y;
  ImGui::GetWindowDrawList()->AddRectFilled({at.x, at.y + 0.2F * height}, {at.x + 1, at.y + 0.8F * height},
                                            colours::control);
  ImGui::Dummy({1, height});
  ImGui::SameLine(0, dp(7));
}

bool button(const std::string& label, std::string_view tip, float width, bool enabled) {
  ImGui::BeginDisabled(!enabled);
  const bool pressed = ImGui::Button(label.c_str(), {width, 0});
  ImGui::EndDisabled();
  ui_report::note(label);
  tooltip(tip);
  return pressed;
}

bool main_button(const std::string& label, float width, bool enabled) {
  ImGui::PushStyleColor(ImGuiCol_Button, colours::kept);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, IM_COL32(120, 218, 212, 255));
  ImGui::PushStyleColor(ImGuiCol_ButtonActive, colours::kept);
  ImGui::PushStyleColor(ImGuiCol_Text, colours::bar);
  ImGui::PushFont(bold_font(), 0);
  const bool pressed = button(label, "", width, enabled);
  ImGui::PopFont();
  ImGui::PopStyleColor(4);
  return pressed;
}

bool dialog_footer(std::string_view problem, std::string_view hint, ImU32 hint_colour, float main_width) {
  const float buttons = dp(90) + main_width + ImGui::GetStyle().ItemSpacing.x;
  ImGui::AlignTextToFramePadding();
  ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + room() - buttons - dp(12));
  const std::string words = in_window_words(problem);
  text(words.empty() ? hint : words, words.empty() ? hint_colour : colours::problem);
  ImGui::PopTextWrapPos();
  ui_report::note("dialog problem", words);
  align_right(buttons);
  const bool cancelled = button("Cancel", "", dp(90));
  ImGui::SameLine();
  return cancelled;
}

float tool_button_width(std::string_view name, ToolStyle style) {
  return std::round(dp(style.side)) + (style.labelled ? width_of(name) + dp(7) : 0);
}

bool tool_button(Icon icon, const std::string& name, std::string_view tip, ToolStyle style) {
  const float side = std::round(dp(style.side));
  ImGui::BeginDisabled(!style.enabled);
  const bool pressed = flat_ground(name, {tool_button_width(name, style), side}, style.lit);
  const ImVec2 min = ImGui::GetItemRectMin();
  const ImU32 ink = style.lit                                                     ? colours::kept
                    : style.labelled || style.side > 24 || ImGui::IsItemHovered() ? colours::text
                                                                                  : colours::quiet;
  draw_icon(icon, {min.x + side / 2, min.y + side / 2}, dp(16), ImGui::GetColorU32(ink));
  if (style.labelled) text_at({min.x + side - dp(1), min.y + side / 2}, name, colours::text);
  ImGui::EndDisabled();
  tooltip(tip);
  return pressed;
}

bool flat_button(const std::string& name, std::string_view tip, bool lit) {
  const bool pressed = flat_ground(name, {width_of(name) + dp(18), dp(26)}, lit);
  const ImVec2 min = ImGui::GetItemRectMin();
  text_at({min.x + dp(9), min.y + dp(13)}, name, colours::text);
  tooltip(tip);
  return pressed;
}

bool menu_row(std::string_view words, bool ticked, std::string_view keys) {
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const float height = std::round(dp(19));
  const float needed = width_of(words) + dp(30) + width_of(keys);
  ImGui::PushID(static_cast<int>(ImGui::GetCursorPosY()));
  const bool chosen = ImGui::Selectable("", false, 0, {std::max(needed, room()), height});
  ImGui::PopID();
  ui_report::note("choose " + std::string(words));
  const float right = ImGui::GetItemRectMax().x - ImGui::GetStyle().ItemSpacing.x / 2;
  text_at({start.x, start.y + height / 2}, words, colours::text);
  text_at({right - width_of(keys), start.y + height / 2}, keys, colours::quiet);
  if (ticked) draw_icon(Icon::tick, {right - dp(8), start.y + height / 2}, dp(15), colours::kept);
  return chosen;
}

void progress_bar(double fraction) {
  const ImVec2 min = ImGui::GetCursorScreenPos();
  const ImVec2 size(room(), dp(4));
  ImGui::Dummy(size);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled(min, {min.x + size.x, min.y + size.y}, colours::control, dp(2));
  canvas.AddRectFilled(min, {min.x + size.x * static_cast<float>(std::clamp(fraction, 0.0, 1.0)), min.y + size.y},
                       colours::kept, dp(2));
}

}  // namespace cloudsieve

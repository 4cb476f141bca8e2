#include "viewer/widgets.hpp"

#include <imgui_stdlib.h>

#include "viewer/ui_report.hpp"

namespace cloudsieve {
namespace {

float width_of(std::string_view words) { return ImGui::CalcTextSize(words.data(), words.data() + words.size()).x; }

}  // namespace

void text(std::string_view words, ImU32 colour) {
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
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - width_of(words) - inset);
  text(words, colour);
}

std::string fitted(std::string_view words, float width) {
  if (width_of(words) <= width) return std::string(words);
  const char* end = nullptr;
  ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), width - width_of("…"), 0, words.data(),
                                  words.data() + words.size(), &end);
  return std::string(words.substr(0, end - words.data())) + "…";
}

float share_of_row(int parts) {
  const auto count = static_cast<float>(parts);
  return (ImGui::GetContentRegionAvail().x - (count - 1) * ImGui::GetStyle().ItemSpacing.x) / count;
}

void heading(std::string_view words) {
  ImGui::Dummy({0, dp(4)});
  bold_text(words, 12, colours::quiet);
}

void row_label(std::string_view words) {
  const float start = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  text(words, colours::quiet);
  ImGui::SameLine();
  ImGui::SetCursorPosX(start + dp(84));
  ImGui::SetNextItemWidth(-1);
}

void tooltip(std::string_view words) {
  if (words.empty() || ImGui::IsItemActive() || !ImGui::BeginItemTooltip()) return;
  ImGui::PushTextWrapPos(dp(340));
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

bool button(const char* label, std::string_view tip, float width, bool enabled) {
  ImGui::BeginDisabled(!enabled);
  const bool pressed = ImGui::Button(label, {width, 0});
  ImGui::EndDisabled();
  ui_report::note(label);
  tooltip(tip);
  return pressed;
}

bool menu_row(std::string_view words, bool selected) {
  const ImVec2 start = ImGui::GetCursorPos();
  ImGui::PushID(static_cast<int>(start.y));
  const bool chosen = ImGui::Selectable("", selected);
  ImGui::PopID();
  ui_report::note("choose " + std::string(words));
  ImGui::SetCursorPos(start);
  text(words);
  return chosen;
}

std::optional<std::string> text_box(const std::string& name, std::string value, const std::string& hint, float width) {
  ImGui::SetNextItemWidth(width);
  ImGui::InputTextWithHint(("##" + name).c_str(), hint.c_str(), &value, ImGuiInputTextFlags_AutoSelectAll);
  ui_report::note(name, value);
  if (!ImGui::IsItemDeactivatedAfterEdit()) return std::nullopt;
  return value;
}

}  // namespace cloudsieve

#include "viewer/widgets/controls.hpp"

#include <fmt/format.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/number.hpp"
#include "viewer/app/lettering.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

std::optional<std::string> refused;

float along(const Scale& scale, double value) {
  const double share = scale.is_logarithmic ? std::log(value / scale.low) / std::log(scale.high / scale.low)
                                            : (value - scale.low) / (scale.high - scale.low);
  return share > 0 ? static_cast<float>(std::min(share, 1.0)) : 0;
}

double value_along(const Scale& scale, double share) {
  const double exact = scale.is_logarithmic ? scale.low * std::pow(scale.high / scale.low, share)
                                            : std::lerp(scale.low, scale.high, share);
  const double step = scale.is_logarithmic ? std::pow(10.0, std::floor(std::log10(exact)) - 1) : scale.step;
  return step > 0 ? std::round(exact / step) * step + 0.0 : exact;
}

}  // namespace

std::optional<std::string> text_box(const std::string& name, std::string value, const std::string& hint, float width) {
  ask_for_letters(value);
  ImGui::SetNextItemWidth(width);
  ImGui::InputTextWithHint(("##" + name).c_str(), hint.c_str(), &value, ImGuiInputTextFlags_AutoSelectAll);
  ui_report::note(name, value);
  if (!ImGui::IsItemDeactivatedAfterEdit()) return std::nullopt;
  return value;
}

bool number_box(const std::string& name, double& value, float width) {
  ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, dp(5));
  const auto typed = text_box(name, fmt::format("{:.12g}", value + 0.0), "", width);
  ImGui::PopStyleVar();
  const auto number = typed ? parse_number(*typed) : std::nullopt;
  if (typed && !number) refused = typed;
  if (number) value = static_cast<double>(*number);
  return number.has_value();
}

std::optional<std::string> take_refused_number() { return std::exchange(refused, std::nullopt); }

bool slider(const std::string& name, double& value, const Scale& scale, float width) {
  ImGui::InvisibleButton(name.c_str(), {std::max(width, 1.0F), ImGui::GetFrameHeight()});
  const float radius = dp(6);
  const float left = ImGui::GetItemRectMin().x + radius;
  const float right = std::max(ImGui::GetItemRectMax().x - radius, left + 1);
  const float y = std::round(ImGui::GetItemRectMin().y + ImGui::GetFrameHeight() / 2);
  ui_report::note(name, {left, y - 1}, {right, y + 1});
  const double before = value;
  // Only as the mouse moves: the scale may change under one that rests.
  if (ImGui::IsItemActivated() || (ImGui::IsItemActive() && ImGui::GetIO().MouseDelta.x != 0))
    value = value_along(scale, std::clamp((ImGui::GetMousePos().x - left) / (right - left), 0.0F, 1.0F));

  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const float x = std::lerp(left, right, along(scale, value));
  canvas.AddRectFilled({left, y - dp(2)}, {right, y + dp(2)}, ImGui::GetColorU32(colours::control), dp(2));
  canvas.AddRectFilled({left, y - dp(2)}, {x, y + dp(2)}, ImGui::GetColorU32(colours::kept), dp(2));
  canvas.AddCircleFilled({x, y}, ImGui::IsItemHovered() || ImGui::IsItemActive() ? dp(7) : radius,
                         ImGui::GetColorU32(colours::text));
  return value != before;
}

bool slider_row(const std::string& name, std::string_view label, std::string_view tip, double& value,
                const Scale& scale) {
  row_label(label, 78);
  const float box = dp(56);
  const bool dragged = slider(name + " slider", value, scale, room() - box - ImGui::GetStyle().ItemSpacing.x);
  tooltip(tip);
  ImGui::SameLine();
  return number_box(name, value, box) || dragged;
}

bool vector_row(const std::string& name, const char* label, glm::dvec3& values, const char* axes) {
  row_label(label, 50);
  ImGui::PushStyleVarX(ImGuiStyleVar_ItemSpacing, dp(3));
  ImGui::PushFont(nullptr, 13);
  const float width = share_of_row(3);
  bool edited = false;
  for (int axis = 0; axis < 3; ++axis) {
    if (axis > 0) ImGui::SameLine();
    edited |= number_box(fmt::format("{} {} {}", name, label, axes[axis]), values[axis], width);
    tooltip(fmt::format("{}  {:.12g}", axes[axis], values[axis]));
  }
  ImGui::PopFont();
  ImGui::PopStyleVar();
  return edited;
}

bool tick_box(const std::string& name, bool& ticked, ImU32 colour) {
  const float side = std::round(dp(16));
  const float height = std::round(dp(20));
  const bool pressed = ImGui::InvisibleButton(name.c_str(), {side, height});
  ticked = ticked != pressed;
  ui_report::note(name, ticked ? "on" : "off");
  const ImVec2 min(ImGui::GetItemRectMin().x, ImGui::GetItemRectMin().y + (height - side) / 2);
  const ImVec2 max(min.x + side, min.y + side);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  if (ticked) {
    canvas.AddRectFilled(min, max, ImGui::GetColorU32(colour), dp(4));
    draw_icon(Icon::tick, {min.x + side / 2, min.y + side / 2}, dp(15), colours::bar);
  } else {
    canvas.AddRect(min, max, ImGui::GetColorU32(colour == colours::kept ? colours::quiet : colour), dp(4), 0, dp(1.5F));
  }
  return pressed;
}

bool switch_row(const std::string& name, std::string_view label, std::string_view tip, bool& on, ImU32 colour) {
  const float height = std::round(dp(20));
  const bool pressed = ImGui::InvisibleButton(name.c_str(), {room(), height});
  on = on != pressed;
  ui_report::note(name, on ? "on" : "off");
  const float y = ImGui::GetItemRectMin().y + height / 2;
  const float right = ImGui::GetItemRectMax().x;
  text_at({ImGui::GetItemRectMin().x, y}, label, on || ImGui::IsItemHovered() ? colours::text : colours::quiet);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled({right - dp(28), y - dp(8)}, {right, y + dp(8)},
                       ImGui::GetColorU32(on ? colour : colours::control), dp(8));
  canvas.AddCircleFilled({right - dp(on ? 8 : 20), y}, dp(5.5F),
                         ImGui::GetColorU32(on ? colours::bar : colours::quiet));
  tooltip(tip);
  return pressed;
}

std::optional<std::size_t> segments(const std::string& prefix, const std::vector<std::string>& labels,
                                    std::size_t current) {
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const ImVec2 size(room() / static_cast<float>(labels.size()), ImGui::GetFrameHeight());
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled(start, {start.x + room(), start.y + size.y}, colours::well, dp(5));
  std::optional<std::size_t> chosen;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, 0);
    if (ImGui::InvisibleButton((prefix + labels[i]).c_str(), size) && i != current) chosen = i;
    ui_report::note(prefix + labels[i], i == current ? "on" : "off");
    const ImVec2 min = ImGui::GetItemRectMin();
    if (i == current) canvas.AddRectFilled(min, ImGui::GetItemRectMax(), ImGui::GetColorU32(colours::chosen), dp(5));
    text_at({min.x + (size.x - width_of(labels[i])) / 2, min.y + size.y / 2}, labels[i],
            i == current || ImGui::IsItemHovered() ? colours::text : colours::quiet);
  }
  return chosen;
}

bool begin_choice(const std::string& name, std::string_view current) {
  const ImVec2 size(room(), ImGui::GetFrameHeight());
  if (ImGui::InvisibleButton(name.c_str(), size)) ImGui::OpenPopup(name.c_str());
  ui_report::note(name, current);
  const ImVec2 min = ImGui::GetItemRectMin();
  const ImVec2 max = ImGui::GetItemRectMax();
  ImGui::GetWindowDrawList()->AddRectFilled(min, max, ImGui::IsItemHovered() ? colours::control : colours::well, dp(5));
  text_at({min.x + dp(8), min.y + size.y / 2}, fitted(current, size.x - dp(32)), colours::text);
  draw_icon(Icon::down, {max.x - dp(13), min.y + size.y / 2}, dp(16), colours::quiet);
  if (!ImGui::IsPopupOpen(name.c_str())) return false;
  const float below = ImGui::GetIO().DisplaySize.y - max.y;
  const bool drops = below > min.y / 2;
  ImGui::SetNextWindowPos({max.x, drops ? max.y + dp(3) : min.y - dp(3)}, ImGuiCond_Always, {1, drops ? 0.0F : 1.0F});
  ImGui::SetNextWindowSizeConstraints({size.x, 0}, {dp(420), (drops ? below : min.y) - dp(12)});
  return ImGui::BeginPopup(name.c_str());
}

}  // namespace cloudsieve

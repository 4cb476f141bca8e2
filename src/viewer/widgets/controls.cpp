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

constexpr float vector_label_width = 50;
constexpr float vector_gap = 3;

std::optional<std::string> refusal;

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
  if (value.empty()) ui_report::note(name + " hint", hint);
  if (!ImGui::IsItemDeactivatedAfterEdit()) return std::nullopt;
  return value;
}

std::string fitted_number(const std::string& number, float width) {
  const std::optional<Number> parsed = parse_number(number);
  if (!parsed || width_of(number) <= width) return number;
  const auto value = static_cast<double>(*parsed);
  // Whole digits all stay, unless an exponent is shorter than they are.
  const int whole = static_cast<int>(std::log10(std::max(std::abs(value), 1.0))) + 1;
  std::string shortest = number;
  for (int digits = 15; digits > 0 && width_of(shortest) > width; --digits) {
    std::string rounded = fmt::format("{:.{}g}", value, digits);
    if (digits >= whole || rounded.size() < shortest.size()) shortest = std::move(rounded);
  }
  return shortest;
}

bool number_box(const std::string& name, double& value, float width) {
  const std::string exact = fmt::format("{:.12g}", value + 0.0);
  const std::string shown = fitted_number(exact, width - dp(8));
  ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, dp(4));
  const auto typed = text_box(name, shown, "", width);
  ImGui::PopStyleVar();
  if (shown != exact) tooltip(exact);
  const auto number = typed ? parse_number(*typed) : std::nullopt;
  if (typed && !number) refuse(fmt::format(R"("{}" is not a number)", *typed));
  if (number) value = static_cast<double>(*number);
  return number.has_value();
}

void refuse(std::string why) { refusal = std::move(why); }

std::optional<std::string> take_refusal() { return std::exchange(refusal, std::nullopt); }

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

void axis_names() {
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const float stride = (room() - dp(vector_label_width - vector_gap)) / 3;
  ImGui::PushFont(bold_font(), 13);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    text_at({start.x + dp(vector_label_width + 4) + stride * static_cast<float>(axis), start.y + dp(4)},
            std::string_view("xyz").substr(axis, 1), axis_colours[axis]);
  }
  ImGui::PopFont();
  ImGui::Dummy({room(), dp(7)});
  ui_report::note("axis names", "x y z");
}

bool vector_row(const std::string& name, const char* label, glm::dvec3& values) {
  row_label(label, vector_label_width);
  ImGui::PushStyleVarX(ImGuiStyleVar_ItemSpacing, dp(vector_gap));
  // The boxes keep their height under the smaller letters.
  ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, dp(6));
  ImGui::PushFont(nullptr, 13);
  const float width = share_of_row(3);
  bool edited = false;
  for (int axis = 0; axis < 3; ++axis) {
    if (axis > 0) ImGui::SameLine();
    edited |= number_box(fmt::format("{} {} {}", name, label, "xyz"[axis]), values[axis], width);
  }
  ImGui::PopFont();
  ImGui::PopStyleVar(2);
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

void draw_swatch(ImVec2 start, ImU32 colour) {
  const float side = std::round(dp(10));
  const ImVec2 min(std::round(start.x), std::round(start.y - side / 2));
  ImGui::GetWindowDrawList()->AddRectFilled(min, {min.x + side, min.y + side}, ImGui::GetColorU32(colour), dp(3));
}

bool begin_choice(const std::string& name, std::string_view current, float width, std::span<const ImU32> swatches) {
  const ImVec2 size(width > 0 ? width : room(), ImGui::GetFrameHeight());
  if (ImGui::InvisibleButton(name.c_str(), size)) ImGui::OpenPopup(name.c_str());
  ui_report::note(name, current);
  const ImVec2 min = ImGui::GetItemRectMin();
  const ImVec2 max = ImGui::GetItemRectMax();
  ImGui::GetWindowDrawList()->AddRectFilled(min, max, ImGui::IsItemHovered() ? colours::control : colours::well, dp(5));
  ImVec2 start(min.x + dp(8), min.y + size.y / 2);
  for (const ImU32 colour : swatches) {
    draw_swatch(start, colour);
    start.x += dp(12);
  }
  if (!swatches.empty()) start.x += dp(4);
  text_at(start, fitted(current, max.x - start.x - dp(24)), colours::text);
  draw_icon(Icon::down, {max.x - dp(13), min.y + size.y / 2}, dp(16), colours::quiet);
  if (!ImGui::IsPopupOpen(name.c_str())) return false;
  const float below = ImGui::GetIO().DisplaySize.y - max.y;
  // Downward if the list of classes fits there, and otherwise to the roomier side.
  const bool drops = below > std::min(min.y, dp(360));
  const float widest = dp(420);
  const bool grows_left = max.x >= widest;
  ImGui::SetNextWindowPos({grows_left ? max.x : min.x, drops ? max.y + dp(3) : min.y - dp(3)}, ImGuiCond_Always,
                          {grows_left ? 1.0F : 0.0F, drops ? 0.0F : 1.0F});
  ImGui::SetNextWindowSizeConstraints({size.x, 0}, {widest, (drops ? below : min.y) - dp(12)});
  return ImGui::BeginPopup(name.c_str());
}

}  // namespace cloudsieve

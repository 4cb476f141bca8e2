#include "viewer/widgets/class_picker.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/number.hpp"
#include "core/text.hpp"
#include "pipeline/value_text.hpp"
#include "render/palette.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

// In dp.
constexpr float row_height = 22;
constexpr float column_width = 188;
constexpr float set_width = 270;

constexpr std::string_view any_class = "any class";

/// The ground of a row in a list, and its answer to the mouse.
bool row_ground(const std::string& name, float width, bool is_chosen) {
  const bool pressed = ImGui::InvisibleButton(name.c_str(), {dp(width), std::round(dp(row_height))});
  ui_report::note(name, is_chosen ? "on" : "off");
  if (is_chosen || ImGui::IsItemHovered()) {
    ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                              is_chosen ? colours::chosen : colours::control, dp(5));
  }
  return pressed;
}

ImVec2 in_row(float inset) {
  return {ImGui::GetItemRectMin().x + dp(inset), (ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2};
}

bool plain_row(const std::string& verb, std::string_view words, float width, bool is_chosen) {
  const bool pressed = row_ground(fmt::format("{} {}", verb, words), width, is_chosen);
  text_at(in_row(7), words, colours::text);
  return pressed;
}

bool class_row(const std::string& verb, int code, std::string_view detail, float width, bool is_chosen) {
  const bool pressed = row_ground(fmt::format("{} class {}", verb, code), width, is_chosen);
  draw_swatch(in_row(7), packed(class_colour(code)));
  draw_class(in_row(22), ImGui::GetItemRectMax().x - dp(7), code, detail, colours::text);
  return pressed;
}

/// For the classes that no list has. One that is no class is refused as any box's bad number is.
std::optional<std::uint8_t> other_class_box(float width) {
  ImGui::Dummy({0, dp(4)});
  const auto typed = text_box("other class", "", "Another number, up to 255", dp(width));
  if (!typed || typed->empty()) return std::nullopt;
  const auto number = parse_number(*typed);
  if (number && *number == std::trunc(*number) && *number >= 0 && *number <= UINT8_MAX)
    return static_cast<std::uint8_t>(*number);
  refuse(fmt::format(R"("{}" is not a class from 0 to 255)", *typed));
  return std::nullopt;
}

}  // namespace

void draw_class(ImVec2 start, float right, int code, std::string_view detail, ImU32 colour) {
  const std::string number = std::to_string(code);
  const float indent = std::max(width_of("00"), width_of(number));
  text_at({start.x + indent - width_of(number), start.y}, number, colours::quiet);
  start.x += indent + dp(6);
  text_at(start, fitted(class_meaning(code), right - start.x - width_of(detail)), colour);
  text_at({right - width_of(detail), start.y}, detail, colours::quiet);
}

bool class_choice(const std::string& name, std::optional<std::uint8_t>& code, float width, std::string_view none) {
  const ImU32 swatch = code ? packed(class_colour(*code)) : 0;
  if (!begin_choice(name, code ? class_text(*code) : std::string(none), width, {&swatch, code ? 1U : 0U})) return false;
  const std::optional<std::uint8_t> before = code;
  bool is_chosen = false;
  const auto choose = [&](std::optional<std::uint8_t> chosen) {
    code = chosen;
    is_chosen = true;
  };
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {dp(4), dp(1)});
  // Two columns, which start with the row for no class where there is one.
  const int first = none.empty() ? 0 : -1;
  const int rows = (standard_classes - first + 1) / 2;
  for (int top = first; top < standard_classes; top += rows) {
    if (top > first) ImGui::SameLine();
    ImGui::BeginGroup();
    for (int row = top; row < std::min(top + rows, standard_classes); ++row) {
      if (row < 0 && plain_row("choose", none, column_width, !before)) choose(std::nullopt);
      if (row >= 0 && class_row("choose", row, "", column_width, before == row)) choose(static_cast<std::uint8_t>(row));
    }
    ImGui::EndGroup();
  }
  if (const auto other = other_class_box(2 * column_width + 4)) choose(other);
  ImGui::PopStyleVar();
  if (is_chosen) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return code != before;
}

bool class_set_choice(const std::string& name, std::vector<std::uint8_t>& codes, std::span<const ClassCount> present,
                      float width) {
  std::vector<ImU32> swatches;
  for (const std::uint8_t code : std::span(codes).first(std::min<std::size_t>(codes.size(), 4)))
    swatches.push_back(packed(class_colour(code)));
  const std::string summary = codes.empty()       ? std::string(any_class)
                              : codes.size() == 1 ? class_text(codes[0])
                                                  : fmt::to_string(fmt::join(codes, ", "));
  if (!begin_choice(name, summary, width, swatches)) return false;

  std::map<std::uint8_t, std::uint64_t> listed;
  for (const std::uint8_t code : codes) listed[code] = 0;
  for (const auto& [code, points] : present) {
    if (code >= 0 && code <= UINT8_MAX) listed[static_cast<std::uint8_t>(code)] = points;
  }
  const std::vector<std::uint8_t> before = codes;
  const auto toggle = [&](std::uint8_t code) {
    if (std::erase(codes, code) == 0) codes.push_back(code);
    std::ranges::sort(codes);
  };
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, dp(1));
  if (plain_row("tick", any_class, set_width, before.empty())) codes.clear();
  for (const auto& [code, points] : listed) {
    if (class_row("tick", code, with_commas(points), set_width, std::ranges::count(before, code) > 0)) toggle(code);
  }
  if (const auto other = other_class_box(set_width); other && std::ranges::count(codes, *other) == 0) toggle(*other);
  ImGui::PopStyleVar();
  ImGui::EndPopup();
  return codes != before;
}

}  // namespace cloudsieve

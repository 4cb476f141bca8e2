#include "viewer/dialogs/columns_dialog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

constexpr const char* skipped = "_";
constexpr std::array common_names{"x",  "y",  "z",  "intensity", "red", "green", "blue", "classification",
                                  "nx", "ny", "nz", "gps_time"};
constexpr float least_column_width = 96;

/// The column that had the name takes this one's, so that two are exchanged in one go.
void give_name(std::vector<std::string>& names, std::size_t column, const std::string& name) {
  if (const auto other = std::ranges::find(names, name); name != skipped && other != names.end())
    *other = names[column];
  names[column] = name;
}

void name_choice(std::vector<std::string>& names, std::size_t column) {
  if (!begin_choice(fmt::format("column {}", column + 1), names[column] == skipped ? "Left out" : names[column]))
    return;
  for (const char* name : common_names) {
    if (menu_row(name, names[column] == name)) give_name(names, column, name);
  }
  ImGui::Separator();
  if (menu_row("Leave it out", names[column] == skipped)) give_name(names, column, skipped);
  if (const auto typed = text_box("column name", "", "Another name", dp(150)); typed && !trimmed(*typed).empty()) {
    give_name(names, column, std::string(trimmed(*typed)));
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

void draw_column(FirstRows& start, std::size_t column, float least_width) {
  float width = least_width;
  for (const auto& row : start.rows) width = std::max(width, std::min(width_of(row[column]) + dp(16), dp(180)));
  ImGui::BeginChild(static_cast<ImGuiID>(column + 1), {width, 0}, ImGuiChildFlags_None,
                    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  name_choice(start.names, column);
  for (std::size_t row = 0; row < start.rows.size(); ++row) {
    const std::string cell = fitted(start.rows[row][column], width - dp(12));
    ImGui::SetCursorPosX(dp(8));
    text(cell, start.names[column] == skipped ? colours::dropped : colours::text);
    ui_report::note(fmt::format("cell {} {}", row + 1, column + 1), cell);
  }
  ImGui::EndChild();
}

}  // namespace

void draw_columns_dialog(Prompt& prompt, Notice& notice) {
  FirstRows& start = prompt.columns.start;
  ImGui::PushFont(bold_font(), 19);
  text(fitted("Name the columns of " + prompt.columns.file, room()));
  ImGui::PopFont();
  wrapped_text("These are its first rows.", colours::quiet);

  const float rows = static_cast<float>(start.rows.size()) * ImGui::GetTextLineHeightWithSpacing();
  ImGui::BeginChild("rows", {0, ImGui::GetFrameHeightWithSpacing() + rows + ImGui::GetStyle().ScrollbarSize},
                    ImGuiChildFlags_None, ImGuiWindowFlags_HorizontalScrollbar);
  const float width = std::max(std::floor(share_of_row(static_cast<int>(start.names.size()))), dp(least_column_width));
  for (std::size_t column = 0; column < start.names.size(); ++column) {
    if (column > 0) ImGui::SameLine();
    draw_column(start, column, width);
  }
  ImGui::EndChild();

  const auto is_named = [&](const char* name) { return std::ranges::count(start.names, name) > 0; };
  const bool has_position = is_named("x") && is_named("y") && is_named("z");
  if (dialog_footer("", has_position ? "" : "Say which are x, y and z.", colours::accent, dp(110)))
    prompt.dialog = Dialog::none;
  if (!main_button("Read it so", dp(110), has_position)) return;
  prompt.dialog = Dialog::none;
  notice = {};
  notice.attempt([&] { prompt.columns.answer(start.names); });
}

}  // namespace cloudsieve

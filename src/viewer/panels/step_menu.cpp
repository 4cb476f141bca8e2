#include "viewer/panels/step_menu.hpp"

#include "steps/groups.hpp"
#include "viewer/panels/field_order.hpp"
#include "viewer/panels/new_steps.hpp"
#include "viewer/tools/step_tools.hpp"
#include "viewer/widgets/widgets.hpp"

namespace cloudsieve {
namespace {

// In dp.
constexpr float column_width = 176;
constexpr float column_gap = 18;
constexpr float row_pitch = 24;

/// About a car with a lidar on its roof, in metres from the sensor, whichever way it faces.
constexpr std::string_view vehicle = "-2.5,-2.5,-2.5,2.5,2.5,0.5";

bool surrounds_origin(Pipeline& pipeline) {
  const Bounds bounds = pipeline.footprint().bounds.value_or(Bounds{});
  return std::max(bounds.min[0], bounds.min[1]) < -5 && std::min(bounds.max[0], bounds.max[1]) > 5;
}

/// Adds the step, and closes the menu.
void choose(const LayerEditor& editor, const std::function<void()>& add) {
  editor.notice.attempt(add);
  ImGui::CloseCurrentPopup();
}

void kind_rows(const LayerEditor& editor, const StepKind& kind) {
  // That one has the list of fields.
  if (has_threshold(kind) && kind.parameters[0].type == Parameter::Type::field) return;
  const auto obstacle = obstacle_to_adding(editor.pipeline(), kind);
  ImGui::BeginDisabled(obstacle.has_value());
  if (menu_row(kind.title)) choose(editor, [&] { add_new_step(editor, kind.name); });
  ImGui::EndDisabled();
  tooltip(obstacle.value_or(std::string(kind.help)));

  const StepTool* tool = tool_for(kind);
  if (tool == nullptr || tool->shape != Shape::Kind::crop || !surrounds_origin(editor.pipeline())) return;
  if (!menu_row("Cut out the vehicle")) return;
  Step step = parse_step(kind, vehicle);
  step.inverted = true;
  choose(editor, [&] { editor.add_step(step); });
}

/// A heading counts as a row.
std::size_t rows_of(std::span<const StepGroup> groups) {
  std::size_t rows = 0;
  for (const StepGroup& group : groups) rows += 1 + group.kinds.size();
  return rows;
}

void group_column(const LayerEditor& editor, const char* name, std::span<const StepGroup> groups, float height) {
  ImGui::BeginChild(name, {dp(column_width), height});
  for (const StepGroup& group : groups) {
    heading(group.title);
    for (const StepKind* kind : group.kinds) kind_rows(editor, *kind);
  }
  ImGui::EndChild();
  ImGui::SameLine(0, dp(column_gap));
}

}  // namespace

void step_menu(const LayerEditor& editor) {
  const std::vector<StepGroup> all = step_groups();
  const std::span groups(all);
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  // In two columns, the first no longer than the second, unless the window is too narrow for that.
  std::size_t split = 0;
  while (window.x > 3 * dp(column_width + column_gap) + dp(30) &&
         2 * rows_of(groups.first(split + 1)) <= rows_of(groups))
    ++split;
  const float height =
      std::min(dp(row_pitch) * static_cast<float>(rows_of(groups.subspan(split)) + 1), window.y - dp(110));

  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, dp(5));
  if (split > 0) group_column(editor, "first steps", groups.first(split), height);
  group_column(editor, "other steps", groups.subspan(split), height);
  ImGui::BeginChild("fields", {dp(column_width + 24), height});
  heading("THRESHOLD ON");
  for (const OfferedField& offered : offered_fields(editor.pipeline())) {
    if (field_row(offered)) choose(editor, [&] { editor.add_step(range_step({offered.field.name})); });
  }
  ImGui::EndChild();
  ImGui::PopStyleVar();
}

}  // namespace cloudsieve

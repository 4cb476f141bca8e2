#include "viewer/dialogs/field_picker.hpp"

#include <algorithm>
#include <ranges>

#include "formats/scan_angle.hpp"
#include "pipeline/export.hpp"
#include "viewer/widgets/controls.hpp"

namespace cloudsieve {

FieldPicker::FieldPicker(Pipeline& pipeline) {
  const std::vector<Field> fields = pipeline.stack().final_schema().fields();
  for (const Field& field : fields | std::views::drop(3)) {
    const bool is_usual = is_saved_unasked(pipeline.cloud(), field);
    rows_.push_back({field, is_usual, is_usual});
  }
}

std::vector<std::string> FieldPicker::names() const {
  if (std::ranges::equal(rows_, rows_, {}, &Row::is_usual, &Row::is_ticked)) return {};
  std::vector<std::string> names{"x", "y", "z"};
  for (const Row& row : rows_) {
    if (row.is_ticked) names.push_back(row.field.name);
  }
  return names;
}

void FieldPicker::draw() {
  std::string summary = "x, y, z";
  for (const Row& row : rows_) summary += row.is_ticked ? ", " + row.field.name : "";
  if (!begin_choice("fields", summary)) return;
  const float half = share_of_row(2);
  const auto tick_all = [&](bool usual) {
    for (Row& row : rows_) row.is_ticked = usual && row.is_usual;
  };
  if (button("The usual", "", half)) tick_all(true);
  ImGui::SameLine();
  if (button("Only x, y, z", "", half)) tick_all(false);
  for (Row& row : rows_) {
    tick_box("field " + row.field.name, row.is_ticked);
    ImGui::SameLine();
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + dp(2));
    text(formats::label_of(row.field), row.is_ticked ? colours::text : colours::quiet);
    if (ImGui::IsItemClicked()) row.is_ticked = !row.is_ticked;
  }
  ImGui::EndPopup();
}

}  // namespace cloudsieve

#include "viewer/panels/field_order.hpp"

#include <algorithm>
#include <cstring>

#include "formats/scan_angle.hpp"
#include "viewer/widgets/widgets.hpp"

namespace cloudsieve {
namespace {

bool is_all_zero(const Column& column) {
  const std::size_t bytes = column.size() * size_of(column.field.encoding.type);
  if (bytes == 0 || column.field.encoding.offset != 0) return false;
  // The first byte is zero, and each equals the next.
  return column.data()[0] == std::byte{} && std::memcmp(column.data(), column.data() + 1, bytes - 1) == 0;
}

}  // namespace

std::vector<OfferedField> offered_fields(Pipeline& pipeline) {
  std::vector<OfferedField> fields;
  ImGuiStorage& menu = *ImGui::GetStateStorage();
  for (const ColumnPtr& column : pipeline.stack().final_schema().columns) {
    // Only as the menu opens, since a field of zeros must be read to its end.
    const ImGuiID key = ImGui::GetID(("zero " + column->field().name).c_str());
    if (ImGui::IsWindowAppearing()) menu.SetBool(key, column->source() && is_all_zero(*column->source()));
    fields.push_back({column->field(), menu.GetBool(key)});
  }
  std::ranges::stable_sort(fields, {}, [](const OfferedField& offered) {
    return holds_classes(offered.field.name) ? 0 : offered.is_all_zero ? 2 : 1;
  });
  return fields;
}

bool field_row(const OfferedField& offered, bool ticked) {
  return menu_row(formats::label_of(offered.field), ticked, offered.is_all_zero && !ticked ? "all 0" : "");
}

}  // namespace cloudsieve

#include "formats/field_choice.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "formats/conventions.hpp"

namespace cloudsieve::formats {
namespace {

/// Each column once, and the position among them.
std::vector<std::size_t> columns_named(const Table& table, std::span<const std::string> names) {
  const std::vector<Field> fields = table.fields();
  std::vector<std::size_t> columns;
  std::vector<bool> named(fields.size());
  const auto add = [&](std::size_t column) {
    if (!named[column]) columns.push_back(column);
    named[column] = true;
  };
  const auto add_usual = [&] {
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (!fields[i].on_request) add(i);
    }
  };
  if (names.empty()) add_usual();
  for (const std::string& text : names) {
    const std::string_view name = find_field(fields, text) ? std::string_view(text) : trimmed(text);
    if (name == "all" && !find_field(fields, name)) {
      add_usual();
    } else {
      add(require_field(fields, name, table.name));
    }
  }
  for (std::size_t axis = 3; axis-- > 0;) {
    if (!named[axis]) columns.insert(columns.begin(), axis);
  }
  return columns;
}

}  // namespace

FieldChoice choose_fields(const Table& table, std::span<const std::string> names) {
  FieldChoice choice{table};
  std::vector<Column>& columns = choice.table.columns;
  columns.erase(columns.begin() + 3, columns.end());
  for (const std::size_t index : columns_named(table, names)) {
    if (index >= 3) columns.emplace_back(table.columns[index]).field.on_request = false;
    if (!names.empty()) choice.order.push_back(index < 3 ? index : columns.size() - 1);
  }
  const auto is_chosen = [&](const std::string& name) { return column_named(choice.table, name).has_value(); };
  if (table.colour && !std::ranges::all_of(table.colour->names, is_chosen)) choice.table.colour.reset();
  return choice;
}

}  // namespace cloudsieve::formats

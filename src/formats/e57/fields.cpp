#include "formats/e57/fields.hpp"

#include <algorithm>
#include <cmath>

#include "formats/conventions.hpp"
#include "formats/records.hpp"

namespace cloudsieve::formats::e57 {
namespace {

/// Gives `value` to the field `name` wherever the field `flag` is set.
void replace_flagged(Table& scan, const char* flag, const char* name, double value) {
  const auto flags_index = column_named(scan, flag);
  const auto index = column_named(scan, name);
  if (!flags_index || !index || stored_extremes(scan.columns[*flags_index]).second <= 0) return;
  Column& column = scan.columns[*index];
  if (!Slot{column.field}.can_hold(value)) {
    const bool is_narrow = size_of(column.field.encoding.type) <= 2 && !column.field.encoding.is_scaled();
    convert_column(column, is_narrow ? ScalarType::float32 : ScalarType::float64);
  }
  const Encoding& encoding = column.field.encoding;
  const Column& flags = scan.columns[*flags_index];
  visit_type(encoding.type, [&]<class T>(T) {
    const double number = (value - encoding.offset) / encoding.scale;
    const auto stored = static_cast<T>(std::is_integral_v<T> ? std::rint(number) : number);
    for (std::size_t i = 0; i < scan.size; ++i) {
      if (flags.value(i) != 0) column.stored<T>()[i] = stored;
    }
  });
}

void add_count(Table& scan, const char* from, const char* name, int first) {
  const auto index = column_named(scan, from);
  if (!index || column_named(scan, name)) return;
  const Column counts = scan.columns[*index];
  const auto to = scan.add({name, {ScalarType::uint8}}).stored<std::uint8_t>();
  for (std::size_t i = 0; i < scan.size; ++i) {
    const double count = counts.value(i) + first;
    to[i] = count > 0 ? static_cast<std::uint8_t>(std::min(count, 255.0)) : 0;
  }
}

}  // namespace

void drop_invalid_values(Table& scan, double black) {
  replace_flagged(scan, "isIntensityInvalid", "intensity", NAN);
  replace_flagged(scan, "isTimeStampInvalid", "timeStamp", NAN);
  for (const char* channel : colour_names) replace_flagged(scan, "isColorInvalid", channel, black);
}

void add_return_numbers(Table& scan) {
  add_count(scan, "returnIndex", "return_number", 1);
  add_count(scan, "returnCount", "number_of_returns", 0);
}

}  // namespace cloudsieve::formats::e57

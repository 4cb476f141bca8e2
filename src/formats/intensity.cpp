#include "formats/intensity.hpp"

#include <cmath>
#include <utility>

#include "formats/conventions.hpp"

namespace cloudsieve::formats {
namespace {

std::pair<double, double> extremes_of(const Column& column) {
  const Encoding& encoding = column.field.encoding;
  const auto [least, greatest] = stored_extremes(column);
  return {least * encoding.scale + encoding.offset, greatest * encoding.scale + encoding.offset};
}

bool is_whole(const Column& column) {
  if (!is_float(column.field.encoding.type) && !column.field.encoding.is_scaled()) return true;
  for (std::size_t i = 0; i < column.size(); ++i) {
    if (const double value = column.value(i); !std::isnan(value) && value != std::rint(value)) return false;
  }
  return true;
}

}  // namespace

IntensityLimits limits_of(const Table& table, const Column& intensity, const std::optional<IntensityLimits>& stated) {
  if (const auto index = stated ? column_named(table, stated->field) : std::nullopt) {
    const auto [least, greatest] = extremes_of(table.columns[*index]);
    const double rounding = 1e-6 * (stated->greatest - stated->least);  // Of float32, or of a limit in decimal.
    if (least >= stated->least - rounding && greatest <= stated->greatest + rounding) return *stated;
  }
  const std::string& name = intensity.field.name;
  const auto [least, greatest] = extremes_of(intensity);
  if (least >= 0 && greatest <= UINT16_MAX && is_whole(intensity)) return {0, UINT16_MAX, name};
  if (least >= 0 && greatest <= 1) return {0, 1, name};
  return {least, greatest, name};
}

void add_intensity_level(Table& table, const std::optional<IntensityLimits>& stated) {
  const auto index = find_field(table.fields(), "intensity");
  if (!index || column_named(table, level_limits.field)) return;
  const Column intensity = table.columns[*index];
  const IntensityLimits limits = limits_of(table, intensity, stated);
  const double range = limits.greatest > limits.least ? limits.greatest - limits.least : 1;
  const auto levels = table.add({level_limits.field, {ScalarType::float32}}).stored<float>();
  for (std::size_t i = 0; i < table.size; ++i)
    levels[i] = static_cast<float>((intensity.value(i) - limits.least) / range);
}

}  // namespace cloudsieve::formats

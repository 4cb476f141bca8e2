#include "unit/reference.hpp"

#include <algorithm>
#include <cmath>

namespace cloudsieve::reference {
namespace {

/// NaN where there is nothing to compute it from.
double resolve(const Bound& bound, std::vector<double> values, double open) {
  if (bound.kind == Bound::Kind::open) return open;
  if (bound.kind == Bound::Kind::value) return static_cast<double>(bound.number);
  if (bound.kind == Bound::Kind::deviations) std::erase_if(values, [](double value) { return std::isinf(value); });
  if (values.empty()) return NAN;
  const auto count = static_cast<long double>(values.size());
  if (bound.kind == Bound::Kind::percentile) {
    return values[static_cast<std::size_t>(std::max(std::ceil(bound.number * count / 100), 1.0L)) - 1];
  }
  long double mean = 0;
  for (const double value : values) mean += value - static_cast<long double>(values[0]);
  mean = values[0] + mean / count;
  long double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return static_cast<double>(mean + bound.number * std::sqrt(squares / std::max(count - 1, 1.0L)));
}

}  // namespace

Kept finite(const Table& table) {
  Kept kept(table.size);
  for (std::size_t i = 0; i < table.size; ++i) {
    kept[i] = std::all_of(table.columns.begin(), table.columns.begin() + 3,
                          [&](const Column& axis) { return std::isfinite(axis.value(i)); });
  }
  return kept;
}

const Column& column_named(const Table& table, const std::string& name) {
  return table.columns[require_field(table.fields(), name, table.name)];
}

std::vector<double> sorted_values(const Column& column, const Kept& kept) {
  std::vector<double> values;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    if (kept[i] && !std::isnan(column.value(i))) values.push_back(column.value(i));
  }
  std::ranges::sort(values);
  return values;
}

Kept range(const Table& table, const Threshold& step, Kept kept) {
  const Column& column = column_named(table, step.field);
  const Encoding& encoding = column.field.encoding;
  const auto limit = [&](const Bound& bound, double direction) {
    const double value = resolve(bound, sorted_values(column, kept), direction * HUGE_VAL);
    if (encoding.type == ScalarType::float32) return double{static_cast<float>(value)};
    return encoding.is_scaled() ? value + direction * 1e-4 * encoding.scale : value;
  };
  const double low = limit(step.low, -1);
  const double high = limit(step.high, 1);
  for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = kept[i] && low <= column.value(i) && column.value(i) <= high;
  return kept;
}

std::optional<Bounds> bounds(const Table& table, const Kept& kept) {
  Bounds box;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::vector<double> values = sorted_values(table.columns[axis], kept);
    if (values.empty()) return std::nullopt;
    box.min[axis] = values.front();
    box.max[axis] = values.back();
  }
  return box;
}

}  // namespace cloudsieve::reference

#include "formats/scan_angle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "formats/conventions.hpp"

namespace cloudsieve::formats {
namespace {

const Field rank_field{"scan_angle_rank", {ScalarType::int8}};
const Field angle_field{"scan_angle", {ScalarType::int16}};
constexpr const char* degrees_name = "scan_angle_degrees";

std::optional<std::size_t> find(const Table& table, const Field& field) {
  const auto index = column_named(table, field.name);
  return index && table.columns[*index].field.encoding == field.encoding ? index : std::nullopt;
}

}  // namespace

void offer_scan_angle_degrees(Table& table) {
  if (column_named(table, degrees_name) || !(has_scan_angle(table) || has_scan_angle_rank(table))) return;
  const auto angle = find(table, angle_field);
  const auto own = table.columns.begin() + (angle ? *angle : *find(table, rank_field));
  Column degrees = *own;
  degrees.field = {degrees_name, {degrees.field.encoding.type, angle ? scan_angle_step : 1}};
  degrees.field.on_request = true;
  table.columns.insert(own + 1, std::move(degrees));
}

std::string label_of(const Field& field) {
  const bool in_steps = field.name == angle_field.name && field.encoding == angle_field.encoding;
  return in_steps ? fmt::format("{} ({}°)", field.name, scan_angle_step) : field.name;
}

bool has_scan_angle_rank(const Table& table) { return find(table, rank_field).has_value(); }
bool has_scan_angle(const Table& table) { return find(table, angle_field).has_value(); }

void complete_scan_angles(Table& table) {
  if (const auto angle = find(table, angle_field); angle && !column_named(table, rank_field.name)) {
    const auto steps = table.columns[*angle].stored<std::int16_t>();
    std::ranges::transform(steps, table.add(rank_field).stored<std::int8_t>().begin(), [](std::int16_t step) {
      return static_cast<std::int8_t>(std::clamp(std::round(step * scan_angle_step), -128.0, 127.0));
    });
  } else if (const auto rank = find(table, rank_field); rank && !column_named(table, angle_field.name)) {
    const auto degrees = table.columns[*rank].stored<std::int8_t>();
    std::ranges::transform(degrees, table.add(angle_field).stored<std::int16_t>().begin(), [](std::int8_t degree) {
      return static_cast<std::int16_t>(std::lrint(degree / scan_angle_step));
    });
    // Whole degrees and steps are both multiples of a third of a step, so the merged angles stay exact.
    if (const auto index = column_named(table, degrees_name); index && table.columns[*index].field.on_request) {
      Column thirds({.name = degrees_name, .encoding = {ScalarType::int32, 0.002}, .on_request = true}, table.size);
      std::ranges::transform(degrees, thirds.stored<std::int32_t>().begin(),
                             [](std::int8_t degree) { return 500 * degree; });
      table.columns[*index] = std::move(thirds);
    }
  }
  if (const auto rank = find(table, rank_field)) table.columns[*rank].field.on_request = true;
}

}  // namespace cloudsieve::formats

#include "formats/float_position.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/origin.hpp"

namespace cloudsieve::formats {
namespace {

/// In reaches. With a turn, a coordinate then loses at most three of its 24 bits.
constexpr double longest_shift = 4;
/// Well inside the range in which float32 has all of its bits.
constexpr double least_reach = 1e-30, greatest_reach = 1e37;

}  // namespace

double reach_of(const Table& table) {
  const auto x = table.columns[0].stored<float>();
  const auto y = table.columns[1].stored<float>();
  const auto z = table.columns[2].stored<float>();
  float reach = 0;
  for (std::size_t i = 0; i < table.size; ++i) {
    if (std::isfinite(x[i]) && std::isfinite(y[i]) && std::isfinite(z[i]))
      reach = std::max({reach, std::abs(x[i]), std::abs(y[i]), std::abs(z[i])});
  }
  return reach;
}

void note_float32_position(Table& table, std::function<double()> whole_reach) {
  const auto axes = std::span(table.columns).first(3);
  const auto is_float32 = [](const Column& axis) { return axis.field.encoding.type == ScalarType::float32; };
  if (!std::ranges::all_of(axes, is_float32) || origin_of(table).float32_reach) return;
  Origin origin = origin_of(table);
  origin.float32_reach = std::move(whole_reach);
  if (!origin.float32_reach) {
    origin.float32_reach = [position = Table{.size = table.size, .columns = {axes.begin(), axes.end()}}] {
      return reach_of(position);
    };
  }
  table.origin = std::move(origin);
}

bool stays_float32(const Table& table) {
  const auto& measure = origin_of(table).float32_reach;
  if (!measure) return false;
  if (table.moved == identity) return true;
  const double before = measure();
  // A row of NaN, for points that no matrix has moved, fails each comparison.
  return std::ranges::all_of(table.moved, [&](const auto& row) {
    const auto [x, y, z, shift] = row;
    if (x == 0 && y == 0 && z == 0) return static_cast<float>(shift) == shift;
    const double reach = before * std::hypot(x, y, z);
    return std::abs(shift) <= longest_shift * reach && reach >= least_reach && reach <= greatest_reach;
  });
}

}  // namespace cloudsieve::formats

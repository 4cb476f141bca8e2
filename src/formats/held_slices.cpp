#include "formats/held_slices.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "core/parallel.hpp"
#include "formats/packed_rows.hpp"
#include "formats/writer.hpp"
#include "memory/free_memory.hpp"

namespace cloudsieve::formats {
namespace {

constexpr int finest_grid = 9;  // Decimal places.

void add_witnesses(const Column& column, Rows rows, bool is_position, std::vector<std::uint32_t>& found) {
  if (rows.empty()) return;
  std::vector<double> values(rows.size());
  gather_values(column, rows, values.data());
  const auto add_greatest = [&](auto score) {
    std::size_t best = 0;
    double most = -HUGE_VAL;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (const double own = score(values[i]); own > most) best = i, most = own;
    }
    found.push_back(rows[best]);
  };
  found.push_back(rows[0]);
  for (const double sign : {-1.0, 1.0}) add_greatest([=](double value) { return sign * value; });
  if (!is_float(column.field.encoding.type)) return;
  for (const double sign : {-1.0, 1.0})
    add_greatest([=](double value) { return std::isfinite(value) ? sign * value : -HUGE_VAL; });
  add_greatest([](double value) { return std::isnan(value) ? 1.0 : 0.0; });
  add_greatest([](double value) { return std::abs(value - static_cast<float>(value)); });
  for (int digits = 0; digits <= (is_position ? finest_grid : 0); ++digits) {
    add_greatest(
        [steps = std::pow(10.0, digits)](double value) { return std::abs(value * steps - std::rint(value * steps)); });
  }
}

}  // namespace

HeldSlices::HeldSlices(bool holds_all) : holds_all_(holds_all), scratch_(free_host_memory() / 4) {}

void HeldSlices::add(const Table& slice, const Selection& kept) {
  model_ = slice;
  model_ = blank(0);
  std::vector<std::uint32_t> all(slice.size);
  std::iota(all.begin(), all.end(), 0);
  std::vector<std::uint32_t> rows = all;
  std::erase_if(rows, [&](std::uint32_t row) { return !is_kept(kept, row); });

  std::vector<std::vector<std::uint32_t>> found(slice.columns.size());
  parallel_for(found.size(), [&](std::size_t i) {
    add_witnesses(slice.columns[i], rows, i < 3, found[i]);
    // Intensity is spread between the limits of all the points.
    if (i >= 3 && rows.size() < all.size()) add_witnesses(slice.columns[i], all, false, found[i]);
  });
  std::set<std::uint32_t> chosen;
  for (const std::vector<std::uint32_t>& some : found) chosen.insert(some.begin(), some.end());
  for (const std::uint32_t row : chosen) witnesses_.emplace_back(packed(slice, {&row, 1}), is_kept(kept, row));

  scratch_.put(fmt::format("points.{}", size()), packed(slice, holds_all_ ? all : rows));
  scratch_.put(fmt::format("kept.{}", size()), holds_all_ ? kept : Selection(rows.size() / 8 + 1, 0xFF));
  sizes_.push_back(holds_all_ ? all.size() : rows.size());
}

Table HeldSlices::blank(std::size_t points) const {
  Table table = model_;
  table.size = points;
  table.columns = make_table(model_.fields(), points).columns;
  return table;
}

HeldSlices::Slice HeldSlices::witnesses() const {
  Slice slice{blank(witnesses_.size()), Selection(witnesses_.size() / 8 + 1)};
  for (std::size_t row = 0; row < witnesses_.size(); ++row) {
    unpack_into(witnesses_[row].first, slice.table, row);
    if (witnesses_[row].second) slice.kept[row / 8] |= 1U << row % 8;
  }
  return slice;
}

HeldSlices::Slice HeldSlices::at(std::size_t slice) const {
  Slice held{blank(sizes_[slice]), scratch_.get<std::uint8_t>(fmt::format("kept.{}", slice))};
  const std::vector<char> bytes = scratch_.get<char>(fmt::format("points.{}", slice));
  unpack_into({bytes.data(), bytes.size()}, held.table, 0);
  return held;
}

}  // namespace cloudsieve::formats

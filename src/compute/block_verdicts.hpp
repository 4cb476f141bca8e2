#pragma once

// Settles a whole block by its box, for boxes, slabs and lassos. Each leaves a margin far wider than any rounding, so
// the points' own tests would give the same answer.

#include "compute/program.hpp"
#include "compute/views.hpp"

namespace cloudsieve {

enum class Verdict : std::uint8_t { open, none_pass, all_pass };

struct BlockBox {
  std::array<double, 3> centre;
  std::array<double, 3> half;

  /// How far `row` may be from its value at the centre.
  [[nodiscard]] HOST_DEVICE double reach(const std::array<double, 4>& row) const {
    double sum = 1e-12 * std::abs(row[3]);
    for (std::size_t axis = 0; axis < 3; ++axis)
      sum += std::abs(row[axis]) * (half[axis] + 1e-12 * (std::abs(centre[axis]) + half[axis]));
    return sum;
  }
};

/// A range of keys along each axis.
using KeyBox = std::array<KeyRange, 3>;

HOST_DEVICE inline KeyBox keys_of(const PositionView& position, std::uint32_t block) {
  return {position[0].blocks[block].finite, position[1].blocks[block].finite, position[2].blocks[block].finite};
}

HOST_DEVICE inline BlockBox box_of(const PositionView& position, const KeyBox& keys) {
  BlockBox box{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double low = 0.5 * value_of(position[axis].encoding, keys[axis].low);
    const double high = 0.5 * value_of(position[axis].encoding, keys[axis].high);
    box.centre[axis] = high + low;
    box.half[axis] = high - low;
  }
  return box;
}

HOST_DEVICE inline bool is_in_bands(const Band* bands, std::uint32_t count, const std::array<double, 3>& point) {
  for (std::uint32_t i = 0; i < count; ++i) {
    if (!(std::abs(row_times(bands[i].row, point)) <= bands[i].half_width)) return false;
  }
  return true;
}

HOST_DEVICE inline Verdict judge_bands(const BlockBox& box, const Band* bands, std::uint32_t count) {
  bool inside = true;
  for (std::uint32_t i = 0; i < count; ++i) {
    const double distance = std::abs(row_times(bands[i].row, box.centre));
    const double reach = box.reach(bands[i].row);
    if (distance - reach > bands[i].half_width) return Verdict::none_pass;
    inside = inside && distance + reach < bands[i].half_width;
  }
  return inside ? Verdict::all_pass : Verdict::open;
}

/// If no edge comes near the rectangle that the box projects into, all its points fare as its centre does.
HOST_DEVICE inline Verdict judge_polygon(const BlockBox& box, const Corner* corners, std::uint32_t count,
                                         const Matrix& view) {
  const double depth = row_times(view[2], box.centre);
  const double nearest = depth - box.reach(view[2]);
  if (!(nearest > 0)) return Verdict::open;
  Corner middle{};
  Corner reach{};
  for (std::size_t axis = 0; axis < 2; ++axis) {
    middle[axis] = row_times(view[axis], box.centre) / depth;
    reach[axis] = (box.reach(view[axis]) + std::abs(middle[axis]) * box.reach(view[2])) / nearest;
  }
  for (std::uint32_t i = 0; i < count; ++i) {
    const Corner a = corners[i];
    const Corner b = corners[i + 1 < count ? i + 1 : 0];
    const auto is_clear = [&](std::size_t axis) {
      return std::min(a[axis], b[axis]) > middle[axis] + reach[axis] ||
             std::max(a[axis], b[axis]) < middle[axis] - reach[axis];
    };
    if (!is_clear(0) && !is_clear(1)) return Verdict::open;
  }
  return is_in_polygon(corners, count, view, box.centre) ? Verdict::all_pass : Verdict::none_pass;
}

}  // namespace cloudsieve

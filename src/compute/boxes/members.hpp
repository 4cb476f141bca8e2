#pragma once

// Reading the points of clusters, and the reductions that need no hull. Only boxing.cpp includes this.

#include "compute/boxes/boxing.hpp"
#include "compute/lanes.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {

/// A cluster's slot in the tables is its number, less ClusteredPoints::first.
inline constexpr std::uint32_t no_slot = ~0U;
using GroupSlots = std::array<std::uint32_t, group_points>;

/// Of the points of a group whose bit is set.
HOST_DEVICE inline GroupSlots slots_in(const ClusteredPoints& points, std::uint32_t group, std::uint32_t bits) {
  const ColumnView& column = points.cluster;
  Group<std::uint32_t> numbers{};
  if (column.encoding.type == ScalarType::int32 && !column.encoding.is_scaled()) {
    numbers = load(groups_of<std::uint32_t>(column, group / block_groups) + group % block_groups);
  } else {
    UNROLL
    for (std::uint32_t i = 0; i < group_points; ++i) {
      const double value = column.value_at(group * group_points + i);
      numbers[i] =
          value >= 0 && value < 0x1p31 && value == std::trunc(value) ? static_cast<std::uint32_t>(value) : no_slot;
    }
  }
  GroupSlots slots;
  UNROLL
  for (std::uint32_t i = 0; i < group_points; ++i) {
    const std::uint32_t slot = numbers[i] - points.first;
    slots[i] = (bits >> i & 1) != 0 && slot < points.count ? slot : no_slot;
  }
  return slots;
}

/// Neighbours mostly share a cluster, so a thread joins each run of them before it goes to the tables.
constexpr bool ends_run(const GroupSlots& slots, std::uint32_t i) {
  return i + 1 == group_points || slots[i + 1] != slots[i];
}

/// Some keys' least and greatest, which threads widen at once. It starts as all ones.
struct SharedRange {
  Key low;
  Key not_high;

  [[nodiscard]] constexpr bool empty() const { return low == ~Key{0}; }
  [[nodiscard]] constexpr Key high() const { return ~not_high; }
  HOST_DEVICE void widen(Key least, Key greatest) {
    lower_to(&low, least);
    lower_to(&not_high, ~greatest);
  }
};

using Extent = std::array<SharedRange, 3>;

struct WidenExtents {
  ClusteredPoints points;
  Extent* extents;

  HOST_DEVICE void operator()(std::uint32_t group) const {
    const std::uint32_t bits = points.mask.bits[group];
    if (bits == 0) return;
    const GroupSlots slots = slots_in(points, group, bits);
    UNROLL
    for (std::size_t axis = 0; axis < 3; ++axis) {
      size_of(points.position[0].encoding.type) == 4 ? widen<std::uint32_t>(slots, group, axis)
                                                     : widen<std::uint64_t>(slots, group, axis);
    }
  }

  template <class Word>
  HOST_DEVICE void widen(const GroupSlots& slots, std::uint32_t group, std::size_t axis) const {
    const ColumnView& column = points.position[axis];
    const KeyReader<Word> reader(start_of(column, group / block_groups), column.encoding.type);
    const Group<Word> stored = reader.group(group % block_groups);
    Word low = ~Word{0};
    Word high = 0;
    UNROLL
    for (std::uint32_t i = 0; i < group_points; ++i) {
      low = std::min(low, reader.key(stored[i]));
      high = std::max(high, reader.key(stored[i]));
      if (!ends_run(slots, i)) continue;
      if (slots[i] != no_slot) extents[slots[i]][axis].widen(low, high);
      low = ~Word{0};
      high = 0;
    }
  }
};

/// The points, and their offsets from the least corner in 2^-31 of the extent, whose sums do not depend on their order.
struct CentroidSums {
  static constexpr double units = 0x1p31;

  std::uint64_t points;
  std::array<std::uint64_t, 3> offsets;
};

struct AddOffsets {
  ClusteredPoints points;
  const Extent* extents;
  CentroidSums* sums;

  HOST_DEVICE void operator()(std::uint32_t group) const {
    const std::uint32_t bits = points.mask.bits[group];
    if (bits == 0) return;
    const GroupSlots slots = slots_in(points, group, bits);
    CentroidSums run{};
    for (std::uint32_t i = 0; i < group_points; ++i) {
      if (slots[i] == no_slot) continue;
      ++run.points;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const ColumnView& column = points.position[axis];
        const double low = 0.5 * value_of(column.encoding, extents[slots[i]][axis].low);
        const double span = 0.5 * value_of(column.encoding, extents[slots[i]][axis].high()) - low;
        const double offset = 0.5 * column.value_at(group * group_points + i) - low;
        if (span > 0) run.offsets[axis] += static_cast<std::uint64_t>(std::rint(offset / span * CentroidSums::units));
      }
      if (!ends_run(slots, i)) continue;
      add_to(&sums[slots[i]].points, run.points);
      for (std::size_t axis = 0; axis < 3; ++axis) add_to(&sums[slots[i]].offsets[axis], run.offsets[axis]);
      run = {};
    }
  }
};

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE

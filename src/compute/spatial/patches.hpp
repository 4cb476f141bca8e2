#pragma once

// From a cloud to its patches: a sample, its cells, and their centroids. Only pairing.cpp includes this.

#include "compute/morton.hpp"
#include "compute/spatial/pairing.hpp"
#include "compute/spatial/tree.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {

using Floats = std::array<float, 3>;

/// With the finaliser of SplitMix64.
HOST_DEVICE inline std::uint64_t hash_of(const Position& position) {
  std::uint64_t hash = 0x9E37'79B9'7F4A'7C15;
  for (const double coordinate : position) {
    hash ^= std::bit_cast<std::uint64_t>(coordinate + 0.0);
    hash = (hash ^ hash >> 30) * 0xBF58'476D'1CE4'E5B9;
    hash = (hash ^ hash >> 27) * 0x94D0'49BB'1331'11EB;
    hash ^= hash >> 31;
  }
  return hash;
}

/// Each slot of a table goes to the least hash that falls in it, so a heap of points in one spot counts as one. A first
/// pass finds those hashes, and a second lists their points.
struct DrawSample {
  Points points;
  Bounds region;
  std::uint64_t* slots;
  std::uint32_t last_slot;
  Position* drawn;  ///< Null in the first pass.
  std::uint32_t* count;

  HOST_DEVICE void operator()(std::uint32_t point) const {
    const Position position = points.position(point);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (!(position[axis] >= region.min[axis] && position[axis] <= region.max[axis])) return;
    }
    const std::uint64_t hash = hash_of(position);
    if (drawn == nullptr) return lower_to(slots + (hash & last_slot), hash);
    // The first to come spoils the high word for its twins.
    auto* words = reinterpret_cast<std::uint32_t*>(slots + (hash & last_slot));
    const auto high = static_cast<std::uint32_t>(hash >> 32);
    if (words[0] == static_cast<std::uint32_t>(hash) && replace_if(words + 1, high, ~high) == high)
      drawn[add_to(count, 1U)] = position;
  }
};

/// The local frame in integers, whose sums do not depend on their order.
struct FixedPoint {
  /// A third of the way through a cell of every level, so that a flat cloud does not lie along the cells' faces.
  static constexpr std::int64_t centre = 0x5555'5555;
  static constexpr float step = 0x1p-30F;
  static constexpr int bits_within_cell = 32 - morton_axis_bits;

  Position origin;
  double gain;

  explicit FixedPoint(const LocalFrame& frame) : origin(frame.centre), gain(1 / (frame.unit * step)) {}

  [[nodiscard]] HOST_DEVICE std::int32_t along(const Position& position, std::size_t axis) const {
    return static_cast<std::int32_t>((position[axis] - origin[axis]) * gain);
  }
  [[nodiscard]] HOST_DEVICE std::uint32_t cell(const Position& position, std::size_t axis) const {
    return static_cast<std::uint32_t>((along(position, axis) + centre) >> bits_within_cell);
  }
};
static_assert(LocalFrame::cell_at(0) == FixedPoint::step * (1 << FixedPoint::bits_within_cell));

struct CodeOfSampled {
  const Position* positions;
  FixedPoint fixed;

  HOST_DEVICE std::uint64_t operator()(std::uint32_t i) const {
    return morton_code(fixed.cell(positions[i], 0), fixed.cell(positions[i], 1), fixed.cell(positions[i], 2));
  }
};

struct CountStartingLevels {
  CodeOfSampled code;
  const std::uint32_t* order;
  std::uint8_t* levels;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    const std::uint64_t differing = i == 0 ? ~std::uint64_t{0} >> 1 : code(order[i]) ^ code(order[i - 1]);
    levels[i] = differing == 0 ? 0 : highest_one(differing) / 3 + 1;
  }
};

struct AverageSampled {
  const Position* positions;
  const std::uint32_t* order;
  const std::uint32_t* starts;
  FixedPoint fixed;
  Floats* centroids;
  Position* points;

  HOST_DEVICE void operator()(std::uint32_t cell) const {
    std::array<std::int64_t, 3> sum{};
    std::uint64_t least_hash = ~std::uint64_t{0};
    for (std::uint32_t i = starts[cell]; i < starts[cell + 1]; ++i) {
      const Position position = positions[order[i]];
      for (std::size_t axis = 0; axis < 3; ++axis) sum[axis] += fixed.along(position, axis);
      // The first along the curve would be one whose noise is towards the cell's low corner.
      const std::uint64_t hash = hash_of(position);
      if (hash > least_hash) continue;
      least_hash = hash;
      points[cell] = position;
    }
    const auto size = static_cast<float>(starts[cell + 1] - starts[cell]);
    for (std::size_t axis = 0; axis < 3; ++axis)
      centroids[cell][axis] = static_cast<float>(sum[axis]) / size * FixedPoint::step;
  }
};

/// Each finer patch counts alike, however many points it has.
struct AverageFiner {
  const Floats* finer;
  const std::uint32_t* starts;
  Floats* centroids;

  HOST_DEVICE void operator()(std::uint32_t cell) const {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      float sum = 0;
      for (std::uint32_t i = starts[cell]; i < starts[cell + 1]; ++i) sum += finer[i][axis];
      centroids[cell][axis] = sum / static_cast<float>(starts[cell + 1] - starts[cell]);
    }
  }
};

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE

#pragma once

// From a cloud to its patches: a sample, its cells, their centroids, and the nearest of those. Only pairing.cpp
// includes this.

#include "compute/morton.hpp"
#include "compute/spatial/packets.hpp"
#include "compute/spatial/pairing.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {

using Floats = std::array<float, 3>;

/// Odd, and with bits of no pattern: 2⁶⁴ over the golden ratio.
inline constexpr std::uint64_t scrambler = 0x9E37'79B9'7F4A'7C15;

HOST_DEVICE inline std::uint64_t hash_of(const Position& position) {
  std::uint64_t hash = scrambler;
  for (const double coordinate : position) {
    hash = (hash ^ std::bit_cast<std::uint64_t>(coordinate + 0.0)) * scrambler;
    hash ^= hash >> 32;
  }
  hash *= scrambler;
  return hash ^ hash >> 29;
}

/// The points whose hash is low enough contend for the slots of a table, so a heap in one spot counts as one. A slot
/// has its holder's rank above that one's number.
struct SampleTable {
  static constexpr std::uint64_t free_slot = ~std::uint64_t{0};

  Points points;
  std::uint64_t* slots;
  std::uint32_t last_slot;
  std::uint64_t number_bits;
};

struct ContendForSlot {
  SampleTable table;
  Bounds region;
  std::uint64_t highest_hash;

  HOST_DEVICE void operator()(std::uint32_t point) const {
    const Position position = table.points.position(point);
    const std::uint64_t hash = hash_of(position);
    if (hash > highest_hash) return;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (!(position[axis] >= region.min[axis] && position[axis] <= region.max[axis])) return;
    }
    lower_to(table.slots + (hash & table.last_slot), (hash * scrambler & ~table.number_bits) | point);
  }
};

/// Lists the holders of a run of slots.
struct ListHolders {
  static constexpr std::uint32_t run = 64;

  SampleTable table;
  Position* drawn;
  std::uint32_t* count;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    const std::uint64_t* slots = table.slots + std::size_t{i} * run;
    std::array<std::uint32_t, run> holders;
    std::uint32_t held = 0;
    for (std::uint32_t slot = 0; slot < run; ++slot) {
      holders[held] = static_cast<std::uint32_t>(slots[slot] & table.number_bits);
      held += slots[slot] != SampleTable::free_slot ? 1 : 0;
    }
    Position* list = drawn + add_to(count, held);
    for (std::uint32_t each = 0; each < held; ++each) list[each] = table.points.position(holders[each]);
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

struct EncodeSampled {
  const Position* positions;
  FixedPoint fixed;
  std::uint64_t* codes;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    codes[i] = morton_code(fixed.cell(positions[i], 0), fixed.cell(positions[i], 1), fixed.cell(positions[i], 2));
  }
};

struct CodeOfSampled {
  const std::uint64_t* codes;
  HOST_DEVICE std::uint64_t operator()(std::uint32_t i) const { return codes[i]; }
};

struct CountStartingLevels {
  const std::uint64_t* codes;
  const std::uint32_t* order;
  std::uint8_t* levels;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    const std::uint64_t differing = i == 0 ? ~std::uint64_t{0} >> 1 : codes[order[i]] ^ codes[order[i - 1]];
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

/// A patch, or none, and its squared distance.
struct NearestPatch {
  static constexpr std::uint32_t none = ~0U;

  float distance;
  std::uint32_t patch = none;

  /// Of equally near ones it keeps the first on the curve, so the order of the offers does not matter.
  HOST_DEVICE void offer(float other_distance, std::uint32_t other) {
    if (other_distance < distance || (other_distance == distance && other < patch)) *this = {other_distance, other};
  }
};

constexpr float dot(const Floats& a, const Floats& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
constexpr Floats difference(const Floats& a, const Floats& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
constexpr float squared_length(const Floats& a) { return dot(a, a); }

/// Improves on `nearest`. Centroids are floats that stand for whole cells, so unlike Nearest it settles no close call,
/// and it starts from a bound, with which a walk seldom opens a second leaf.
HOST_DEVICE inline NearestPatch nearest_patch(const Tree<float>& tree, const Floats& from, NearestPatch nearest) {
  const auto distance_to = [&](const Box<float>& box) {
    Floats inside{};
    for (std::size_t axis = 0; axis < 3; ++axis)
      inside[axis] = least(greatest(from[axis], box.min[axis]), box.max[axis]);
    return squared_length(difference(from, inside));
  };
  std::array<std::uint32_t, max_tree_depth> waiting;
  std::uint32_t depth = 0;
  for (waiting[depth++] = 0; depth > 0;) {
    const Node<float>* node = tree.nodes + waiting[--depth];
    float distance = distance_to(node->box);
    while (distance <= nearest.distance && !node->is_leaf()) {
      const float to_left = distance_to(tree.nodes[node->first].box);
      const float to_right = distance_to(tree.nodes[node->first + 1].box);
      const std::uint32_t nearer = to_right < to_left ? 1 : 0;
      waiting[depth] = node->first + 1 - nearer;
      depth += greatest(to_left, to_right) <= nearest.distance ? 1 : 0;
      node = tree.nodes + node->first + nearer;
      distance = least(to_left, to_right);
    }
    if (distance > nearest.distance) continue;
    for (std::uint32_t point = node->first; point < node->first + node->size; ++point) {
      const float to_point = squared_length(difference(from, tree[point]));
      if (to_point <= nearest.distance) nearest.offer(to_point, tree.points.place(point));
    }
  }
  return nearest;
}

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE

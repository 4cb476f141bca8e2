#pragma once

// The least rectangle round a cluster, seen from above, lies along an edge of its convex hull. All hulls grow at once,
// by a fixed number of rounds of Quickhull: the points still outside offer themselves to their edges, and each edge
// takes the farthest. Points lie on a grid of 21 bits over their cluster, so the geometry is exact in integers. That
// gives only the direction; the sides are then measured on the points themselves. Only boxing.cpp includes this.

#include "compute/boxes/members.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {

inline constexpr int hull_rounds = 12;
inline constexpr int grid_bits = 21;
inline constexpr std::int64_t last_cell = (1 << grid_bits) - 1;

/// A place on the grid, or the way between two.
struct GridVector {
  std::int64_t x;
  std::int64_t y;

  /// Codes are ordered by x, and then by y.
  [[nodiscard]] constexpr Key code() const { return static_cast<Key>(x << grid_bits | y); }
  [[nodiscard]] static constexpr GridVector of(Key code) {
    return {static_cast<std::int64_t>(code >> grid_bits), static_cast<std::int64_t>(code & last_cell)};
  }
  constexpr GridVector operator-(GridVector other) const { return {x - other.x, y - other.y}; }
  [[nodiscard]] constexpr std::int64_t dot(GridVector other) const { return x * other.x + y * other.y; }
  [[nodiscard]] constexpr std::int64_t cross(GridVector other) const { return x * other.y - y * other.x; }
};

/// A corner, and the edge from it to the next, anticlockwise.
struct HullCorner {
  Key code;
  Key not_apex;  ///< Of the point farthest outside the edge: its depth, and then its x. All ones if there is none.
};

struct Hull {
  /// Counting stops here, so that a huge cluster's threads do not queue at one address.
  static constexpr std::uint32_t many_points = 1U << 18;

  /// Only a round outline has more corners than this, and then no direction is much better than another.
  [[nodiscard]] HOST_DEVICE std::uint32_t room() const {
    const std::uint32_t counted = points < many_points ? points : many_points;
    return 1 + std::min(counted, 8 + (8U << (highest_one(counted) + 1) / 3));
  }
  /// The most that room() can add up to.
  [[nodiscard]] static std::size_t most_corners(std::uint32_t clusters, std::uint64_t points) {
    const auto hulls = static_cast<double>(std::min<std::uint64_t>(clusters, points));
    const auto all = static_cast<double>(points);
    return static_cast<std::size_t>(std::min(all + hulls, 9 * hulls + 10.1 * std::cbrt(hulls * hulls * all)));
  }

  SharedRange codes;  ///< Its first and last corners.
  float gain;         ///< From lengths to cells.
  std::uint32_t points;
  std::uint32_t start;  ///< Of its corners, among all.
  std::uint32_t size;
  std::uint32_t turn;  ///< The codes rise up to this corner, and then fall.

  std::array<double, 2> direction;
  std::array<float, 2> rough_direction;
  /// Along the direction and across it, in cells: points between these touch no side.
  std::array<std::array<float, 2>, 2> inner;
  std::array<SharedRange, 2> sides;  ///< Likewise, as keys of lengths from the least corner.
};

struct Hulls {
  ClusteredPoints points;
  const Extent* extents;
  Hull* hulls;
  HullCorner* corners;
  std::uint32_t* corners_taken;
  std::uint8_t* outside;  ///< A bit for each point that was outside its hull in the last round.

  [[nodiscard]] HOST_DEVICE float length_between(std::size_t axis, Key low, Key high) const {
    const Encoding& encoding = points.position[axis].encoding;
    if (encoding.type == ScalarType::float32) return float_of(high) - float_of(low);
    if (encoding.type == ScalarType::float64) return static_cast<float>(double_of(high) - double_of(low));
    return static_cast<float>(static_cast<std::uint32_t>(high - low)) * scale[axis];
  }
  [[nodiscard]] HOST_DEVICE GridVector cell_of(std::uint32_t point, std::uint32_t slot) const {
    const auto along = [&](std::size_t axis) {
      const float cells =
          length_between(axis, extents[slot][axis].low, points.position[axis].key_at(point)) * hulls[slot].gain;
      return cells > 0 ? static_cast<std::int32_t>(std::min(cells, float{last_cell})) : 0;
    };
    return {along(0), along(1)};
  }

  std::array<float, 2> scale{static_cast<float>(points.position[0].encoding.scale),
                             static_cast<float>(points.position[1].encoding.scale)};
};

/// For each slot.
struct LayGrid : Hulls {
  HOST_DEVICE void operator()(std::uint32_t slot) const {
    const Extent& extent = extents[slot];
    if (extent[0].empty()) return;
    const float span = std::max(length_between(0, extent[0].low, extent[0].high()),
                                length_between(1, extent[1].low, extent[1].high()));
    constexpr SharedRange none{~Key{0}, ~Key{0}};
    hulls[slot] = {.codes = none, .gain = float{last_cell} / span, .sides = {none, none}};
  }
};

/// For each group.
struct FindEnds : Hulls {
  HOST_DEVICE void operator()(std::uint32_t group) const {
    const std::uint32_t bits = outside[group] = points.mask.bits[group];
    if (bits == 0) return;
    const GroupSlots slots = slots_in(points, group, bits);
    KeyRange codes;
    std::uint32_t run = 0;
    UNROLL
    for (std::uint32_t i = 0; i < group_points; ++i) {
      if (slots[i] == no_slot) continue;
      const Key code = cell_of(group * group_points + i, slots[i]).code();
      codes = codes.joined({code, code});
      ++run;
      if (!ends_run(slots, i)) continue;
      Hull& hull = hulls[slots[i]];
      hull.codes.widen(codes.low, codes.high);
      if (this_system == System::cpu || hull.points < Hull::many_points) add_to(&hull.points, run);
      codes = {};
      run = 0;
    }
  }
};

/// For each slot.
struct StartHull : Hulls {
  HOST_DEVICE void operator()(std::uint32_t slot) const {
    if (extents[slot][0].empty()) return;
    Hull& hull = hulls[slot];
    hull.start = add_to(corners_taken, hull.room());
    hull.size = 2;
    hull.turn = 1;
    corners[hull.start] = {hull.codes.low, ~Key{0}};
    corners[hull.start + 1] = {hull.codes.high(), ~Key{0}};
  }
};

/// For each group.
struct OfferApexes : Hulls {
  /// Returns whether the point is outside.
  [[nodiscard]] HOST_DEVICE bool offer(GridVector point, const Hull& hull) const {
    HullCorner* ring = corners + hull.start;
    const GridVector first = GridVector::of(hull.codes.low);
    const std::int64_t side = (GridVector::of(hull.codes.high()) - first).cross(point - first);
    if (side == 0) return false;
    std::uint32_t from = side < 0 ? 0 : hull.turn;
    std::uint32_t to = side < 0 ? hull.turn : hull.size;
    while (to - from > 1) {
      const std::uint32_t middle = (from + to) / 2;
      ((ring[middle].code <= point.code()) == (side < 0) ? from : to) = middle;
    }
    const GridVector start = GridVector::of(ring[from].code);
    const std::int64_t depth = (point - start).cross(GridVector::of(ring[to == hull.size ? 0 : to].code) - start);
    if (depth > 0) lower_to(&ring[from].not_apex, ~GridVector{depth, point.x}.code());
    return depth > 0;
  }

  HOST_DEVICE void operator()(std::uint32_t group) const {
    const std::uint32_t bits = outside[group];
    if (bits == 0) return;
    const GroupSlots slots = slots_in(points, group, bits);
    std::uint32_t still = 0;
    UNROLL
    for (std::uint32_t i = 0; i < group_points; ++i) {
      if (slots[i] != no_slot && offer(cell_of(group * group_points + i, slots[i]), hulls[slots[i]])) still |= 1U << i;
    }
    outside[group] = still;
  }
};

/// For each slot. The corners move up, from the last, to make room.
struct TakeApexes : Hulls {
  HOST_DEVICE void operator()(std::uint32_t slot) const {
    if (extents[slot][0].empty()) return;
    Hull& hull = hulls[slot];
    HullCorner* ring = corners + hull.start;
    std::uint32_t offered = 0;
    for (std::uint32_t i = 0; i < hull.size; ++i) offered += ring[i].not_apex != ~Key{0} ? 1 : 0;
    const std::uint32_t size = std::min(hull.size + offered, hull.room());
    if (size == hull.size) return;
    const std::uint32_t turn = hull.turn;
    GridVector end = GridVector::of(ring[0].code);
    for (std::uint32_t i = hull.size, to = size; i-- > 0;) {
      const HullCorner corner = ring[i];
      const GridVector start = GridVector::of(corner.code);
      if (corner.not_apex != ~Key{0} && to > i + 1) {
        // Nothing is offered to an edge along y.
        const auto [depth, x] = GridVector::of(~corner.not_apex);
        const GridVector edge = end - start;
        ring[--to] = {GridVector{x, start.y + ((x - start.x) * edge.y - depth) / edge.x}.code(), ~Key{0}};
      }
      ring[--to] = {corner.code, ~Key{0}};
      if (i == turn) hull.turn = to;
      end = start;
    }
    hull.size = size;
  }
};

/// For each slot, by rotating callipers.
struct ChooseDirection : Hulls {
  HOST_DEVICE void operator()(std::uint32_t slot) const {
    if (extents[slot][0].empty()) return;
    Hull& hull = hulls[slot];
    const auto corner = [&](std::uint32_t i) { return GridVector::of(corners[hull.start + i % hull.size].code); };
    const auto farthest = [&](std::uint32_t i, GridVector way) {
      while (way.dot(corner(i + 1) - corner(i)) > 0) ++i;
      return i;
    };
    // A cluster over one spot has no edge.
    GridVector best{1, 0};
    std::array<std::array<std::int64_t, 2>, 2> ends{};
    double least = HUGE_VAL;
    for (std::uint32_t i = 0, ahead = 0, across = 0, behind = 0; i < hull.size; ++i) {
      const GridVector edge = corner(i + 1) - corner(i);
      if (edge.x == 0 && edge.y == 0) continue;
      const GridVector normal{-edge.y, edge.x};
      ahead = farthest(std::max(ahead, i + 1), edge);
      across = farthest(std::max(across, ahead), normal);
      behind = farthest(std::max(behind, across), {-edge.x, -edge.y});
      const double area = static_cast<double>(edge.dot(corner(ahead) - corner(behind))) *
                          static_cast<double>(normal.dot(corner(across) - corner(i))) /
                          static_cast<double>(edge.dot(edge));
      if (area >= least) continue;
      least = area;
      best = edge;
      ends = {
          {{edge.dot(corner(behind)), edge.dot(corner(ahead))}, {normal.dot(corner(i)), normal.dot(corner(across))}}};
    }
    const double length = std::sqrt(static_cast<double>(best.dot(best)));
    constexpr double rounding = 4;
    hull.direction = {static_cast<double>(best.x) / length, static_cast<double>(best.y) / length};
    for (std::size_t axis = 0; axis < 2; ++axis) {
      hull.rough_direction[axis] = static_cast<float>(hull.direction[axis]);
      hull.inner[axis] = {static_cast<float>(static_cast<double>(ends[axis][0]) / length + rounding),
                          static_cast<float>(static_cast<double>(ends[axis][1]) / length - rounding)};
    }
  }
};

/// For each group.
struct MeasureSides : Hulls {
  HOST_DEVICE void measure(std::uint32_t point, std::uint32_t slot) const {
    Hull& hull = hulls[slot];
    const GridVector cell = cell_of(point, slot);
    const auto rough = turned(hull.rough_direction, {static_cast<float>(static_cast<std::int32_t>(cell.x)),
                                                     static_cast<float>(static_cast<std::int32_t>(cell.y))});
    const auto is_inner = [&](std::size_t axis) {
      return hull.inner[axis][0] < rough[axis] && rough[axis] < hull.inner[axis][1];
    };
    if (is_inner(0) && is_inner(1)) return;
    const auto offset = [&](std::size_t axis) {
      const ColumnView& column = points.position[axis];
      return column.value_at(point) - value_of(column.encoding, extents[slot][axis].low);
    };
    const auto exact = turned(hull.direction, {offset(0), offset(1)});
    for (std::size_t axis = 0; axis < 2; ++axis) hull.sides[axis].widen(key_of(exact[axis]), key_of(exact[axis]));
  }

  template <class Real>
  HOST_DEVICE static std::array<Real, 2> turned(std::array<Real, 2> direction, std::array<Real, 2> point) {
    return {direction[0] * point[0] + direction[1] * point[1], direction[0] * point[1] - direction[1] * point[0]};
  }

  HOST_DEVICE void operator()(std::uint32_t group) const {
    const std::uint32_t bits = points.mask.bits[group];
    if (bits == 0) return;
    const GroupSlots slots = slots_in(points, group, bits);
    UNROLL
    for (std::uint32_t i = 0; i < group_points; ++i) {
      if (slots[i] != no_slot) measure(group * group_points + i, slots[i]);
    }
  }
};

/// Of the first `slots` clusters, whose extents are known.
inline void turn_boxes(Device& device, const Hulls& hulls, std::uint32_t slots) {
  const std::uint32_t groups = hulls.points.mask.blocks * block_groups;
  device.fill(hulls.corners_taken, 0, sizeof *hulls.corners_taken);
  for_each_index(device, slots, LayGrid{hulls});
  for_each_index(device, groups, FindEnds{hulls});
  for_each_index(device, slots, StartHull{hulls});
  for (int round = 0; round < hull_rounds; ++round) {
    for_each_index(device, groups, OfferApexes{hulls});
    for_each_index(device, slots, TakeApexes{hulls});
  }
  for_each_index(device, slots, ChooseDirection{hulls});
  for_each_index(device, groups, MeasureSides{hulls});
}

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE

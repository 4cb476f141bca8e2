#pragma once

// The two searches of M3C2. Only comparing.cpp includes this.

#include "compute/spatial/eigen.hpp"
#include "compute/spatial/visitors.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {

inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// What 1 is in a Sums. Lengths are first scaled to just under that.
inline constexpr float fixed_one = 0x1p22F;

/// Rounds numbers between -1 and 1 to multiples of 1 / fixed_one, which is the spacing of floats from 2 to 4.
DEVICE inline Integers to_fixed(Floats value) {
  return std::bit_cast<Integers>(value + 3.0F) - std::bit_cast<std::int32_t>(3.0F);
}

/// Sums of integers up to fixed_one, which are exact and so the same in any order. Terms are added in 32 bits.
template <std::size_t Count>
struct Sums {
  static constexpr std::uint32_t most_recent = 511;

  std::array<Integers, Count> recent{};
  std::array<std::array<std::int64_t, Count>, thread_lanes> totals{};
  std::uint32_t terms = 0;

  DEVICE void carry(std::uint32_t weight = 1) {
    UNROLL_FULLY
    for (std::size_t i = 0; i < Count; ++i) {
      for (std::uint32_t lane = 0; lane < thread_lanes; ++lane)
        totals[lane][i] += std::int64_t{lane_of(recent[i], lane)} * weight;
      recent[i] = Integers{};
    }
    terms = 0;
  }
};

/// Calls `add(point, sums)` for the points of each box that any of the packet `touches`, and returns the totals.
template <std::size_t Count, class T, class Touches, class Add>
DEVICE auto sum_near(const Tree<T>& tree, Touches touches, Add add) {
  Sums<Count> sums;
  std::array<std::uint32_t, max_tree_depth + 1> waiting;
  std::uint32_t depth = 0;
  for (waiting[depth++] = 0; depth > 0;) {
    for (Node<T> node = tree.nodes[waiting[--depth]]; any_in_packet(touches(node.box)); node = tree.nodes[node.first]) {
      if (node.is_leaf()) {
        if (sums.terms + node.size > sums.most_recent) sums.carry();
        sums.terms += node.size;
        for (std::uint32_t point = node.first; point < node.first + node.size; ++point) add(tree[point], sums.recent);
        break;
      }
      const auto& [min, max] = node.box;
      if (min[0] == max[0] && min[1] == max[1] && min[2] == max[2]) {
        // A heap in one spot, such as a lidar's returns of no range, is one term.
        sums.carry();
        add(min, sums.recent);
        sums.carry(node.size);
        break;
      }
      waiting[depth++] = node.first + 1;
    }
  }
  sums.carry();
  return sums.totals;
}

/// Of a cylinder's points along its axis, from the point that it is for.
struct Level {
  float mean;
  float variance_of_mean;
};

/// What one point's three searches hand on.
struct Core {
  std::array<float, 3> normal;
  Level reference;
  Level own;
};

template <class T>
struct FitNormals {
  /// The rounding of the sums leaves a line about a tenth of this variance across it.
  static constexpr float least_breadth = 1e-6F;

  Tree<T> tree;
  std::uint32_t first;
  float squared_radius;
  float gain;
  Core* cores;

  DEVICE void operator()(std::uint32_t i) const {
    const Visitors<T> from(tree, tree.points, first + i);
    const auto touches = [&](const Box<T>& box) { return from.squared_distance(box) <= squared_radius; };
    const auto totals = sum_near<10>(tree, touches, [&](const Stored<T>& point, std::array<Integers, 10>& sums) {
      Offsets offset = from.to(point);
      const auto is_inside = dot(offset, offset) <= squared_radius;
      if (!any_lane(is_inside)) return;
      sums[9] += is_inside ? Integers{} + 1 : Integers{};
      UNROLL
      for (std::size_t row = 0; row < 3; ++row) {
        offset[row] = is_inside ? offset[row] * gain : Floats{};
        sums[6 + row] += to_fixed(offset[row]);
        UNROLL
        for (std::size_t column = 0; column <= row; ++column)
          sums[row * (row + 1) / 2 + column] += to_fixed(offset[row] * offset[column]);
      }
    });
    for (std::uint32_t lane = 0; lane < thread_lanes && first + i + lane < tree.points.count; ++lane)
      cores[i + lane].normal = normal_of(totals[lane]);
  }

  DEVICE static std::array<float, 3> normal_of(const std::array<std::int64_t, 10>& totals) {
    const float share = 1 / (fixed_one * static_cast<float>(totals[9]));
    const auto mean = [&](std::size_t sum) { return static_cast<float>(totals[sum]) * share; };
    Square<float> covariance;
    UNROLL
    for (std::size_t row = 0; row < 3; ++row) {
      UNROLL
      for (std::size_t column = 0; column <= row; ++column) {
        covariance[row][column] = covariance[column][row] =
            mean(row * (row + 1) / 2 + column) - mean(6 + row) * mean(6 + column);
      }
    }
    const Plane plane = fit_plane(covariance);
    const auto [x, y, z] = plane.normal;
    const float spread = covariance[0][0] + covariance[1][1] + covariance[2][2];
    if (totals[9] < 3 || !(plane.breadth * spread > least_breadth)) return {not_a_number, not_a_number, not_a_number};
    const float side = (z != 0 ? z : y != 0 ? y : x) < 0 ? -1 : 1;
    return {side * x, side * y, side * z};
  }
};

/// Fills Core::reference, or with `is_own` Core::own where the other has a mean.
template <class T>
struct SumCylinders {
  /// Heights are squared in two halves of so many bits, so that nothing is lost before the mean is taken off.
  static constexpr int half_bits = 11;
  /// For the rounding in the test of a box, which must let pass whatever the test of a point would.
  static constexpr float roomy = 1.001F;

  Tree<T> tree;
  Points points;
  std::uint32_t first;
  bool is_own;
  float radius;
  float reach;
  float gain;
  Core* cores;

  DEVICE void operator()(std::uint32_t i) const {
    const Visitors<T> from(tree, points, first + i);
    Offsets normal;
    Offsets extent;  // Of the box around the cylinder, each way. With NaN, a lane touches nothing.
    for (std::uint32_t lane = 0; lane < thread_lanes; ++lane) {
      const Core& core = cores[std::min(first + i + lane, points.count - 1) - first];
      const bool is_idle = is_own && std::isnan(core.reference.mean);
      UNROLL
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const float along = is_idle ? not_a_number : core.normal[axis];
        lane_of(normal[axis], lane) = along;
        lane_of(extent[axis], lane) = roomy * (reach * std::abs(along) + radius * std::sqrt(roomy - along * along));
      }
    }
    const auto touches = [&](const Box<T>& box) {
      return may_touch(from.to(box.min), from.to(box.max), normal, extent);
    };
    const auto totals = sum_near<5>(tree, touches, [&](const Stored<T>& point, std::array<Integers, 5>& sums) {
      const Offsets offset = from.to(point);
      const Floats height = dot(offset, normal);
      const auto is_inside = (squared_across(offset, normal) <= radius * radius) & (greatest(height, -height) <= reach);
      if (!any_lane(is_inside)) return;
      const Integers whole = to_fixed(is_inside ? height * gain : Floats{});
      const Integers high = whole >> half_bits;
      const Integers low = whole & ((1 << half_bits) - 1);
      sums[0] += is_inside ? Integers{} + 1 : Integers{};
      sums[1] += whole;
      sums[2] += high * high;
      sums[3] += high * low;
      sums[4] += low * low;
    });
    for (std::uint32_t lane = 0; lane < thread_lanes && first + i + lane < points.count; ++lane)
      (is_own ? cores[i + lane].own : cores[i + lane].reference) = level_of(totals[lane]);
  }

  DEVICE static Floats squared_across(const Offsets& offset, const Offsets& normal) {
    const Floats height = dot(offset, normal);
    const Offsets across{offset[0] - height * normal[0], offset[1] - height * normal[1],
                         offset[2] - height * normal[2]};
    return dot(across, across);
  }

  /// Whether the part of a box that is within the cylinder's own comes near enough to the axis.
  [[nodiscard]] DEVICE auto may_touch(const Offsets& low, const Offsets& high, const Offsets& normal,
                                      const Offsets& extent) const {
    Offsets centre;
    Offsets sides;
    UNROLL
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Floats from = greatest(low[axis], -extent[axis]);
      const Floats to = least(high[axis], extent[axis]);
      centre[axis] = 0.5F * (from + to);
      sides[axis] = to - from;
    }
    // (a + b)² <= 2 a² + 2 b², where b is half of the diagonal.
    const Floats limit = roomy * (2 * radius * radius + 0.5F * dot(sides, sides)) + 1e-10F * reach * reach;
    return (least(least(sides[0], sides[1]), sides[2]) >= 0) & (squared_across(centre, normal) <= limit);
  }

  [[nodiscard]] DEVICE Level level_of(const std::array<std::int64_t, 5>& totals) const {
    using Wide = __int128;
    const auto [count, sum, highs, mixed, lows] = totals;
    if (count == 0) return {not_a_number, not_a_number};
    const Wide squares = Wide{highs} * (1 << 2 * half_bits) + Wide{mixed} * (2 << half_bits) + lows;
    const Wide scatter = squares * count - Wide{sum} * sum;
    const float rounded = static_cast<float>(static_cast<std::uint64_t>(scatter >> 64)) * 0x1p64F +
                          static_cast<float>(static_cast<std::uint64_t>(scatter));
    const float unit = 1 / (gain * fixed_one * static_cast<float>(count));
    return {static_cast<float>(sum) * unit,
            count > 1 ? rounded * unit * unit / static_cast<float>(count - 1) : not_a_number};
  }
};

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE

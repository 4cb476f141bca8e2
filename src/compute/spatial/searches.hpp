#pragma once

// One point's searches of a PointTree. Only the algorithms' source files include this.

#include "compute/spatial/point_tree.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {

// A box's distance is rounded as a point's is, so it is never more than that of a point inside it.

template <std::size_t Axes = 3>
HOST_DEVICE double squared_distance(const Position& a, const Position& b) {
  double sum = (a[0] - b[0]) * (a[0] - b[0]);
  for (std::size_t axis = 1; axis < Axes; ++axis) sum += (a[axis] - b[axis]) * (a[axis] - b[axis]);
  return sum;
}

template <std::size_t Axes = 3>
HOST_DEVICE double squared_distance(const Position& from, const Bounds& box) {
  Position nearest = from;
  for (std::size_t axis = 0; axis < Axes; ++axis)
    nearest[axis] = std::min(std::max(from[axis], box.min[axis]), box.max[axis]);
  return squared_distance<Axes>(from, nearest);
}

/// Visits the leaves whose boxes `is_wanted(node, squared distance)`, the nearer child first.
template <std::size_t Axes, class IsWanted, class Visit>
HOST_DEVICE void walk(const Node* nodes, const Position& from, IsWanted is_wanted, Visit visit) {
  std::array<std::uint32_t, max_tree_depth> waiting;
  std::size_t depth = 0;
  std::uint32_t at = 0;
  for (;;) {
    // Going down and scanning are loops of their own, so that the threads of a warp do each together.
    bool is_leaf = true;
    for (std::uint32_t first = nodes[at].children; first != 0; first = nodes[at].children) {
      const double left = squared_distance<Axes>(from, nodes[first].box);
      const double right = squared_distance<Axes>(from, nodes[first + 1].box);
      const bool wants_left = is_wanted(nodes[first], left);
      const bool wants_right = is_wanted(nodes[first + 1], right);
      if (!wants_left && !wants_right) {
        is_leaf = false;
        break;
      }
      const bool goes_right = wants_right && (!wants_left || right < left);
      if (wants_left && wants_right) waiting[depth++] = goes_right ? first : first + 1;
      at = goes_right ? first + 1 : first;
    }
    if (is_leaf) visit(nodes[at]);
    do {
      if (depth == 0) return;
      at = waiting[--depth];
    } while (!is_wanted(nodes[at], squared_distance<Axes>(from, nodes[at].box)));
  }
}

/// The least `count` values that it is offered, in order. Capacity 9 or less stays in registers, and is kept sorted
/// with no branch; a larger one is an insertion sort in memory.
template <int Capacity>
class SmallestValues {
 public:
  HOST_DEVICE explicit SmallestValues(int count) : count_(count) {
    if constexpr (in_registers) {
      UNROLL
      for (int i = 0; i < Capacity; ++i) values_[i] = i < Capacity - count ? 0 : HUGE_VAL;
    }
  }

  /// A value must be below this to count.
  [[nodiscard]] HOST_DEVICE double limit() const { return in_registers ? values_[Capacity - 1] : limit_; }

  HOST_DEVICE void take(double value) {
    if constexpr (in_registers) {
      UNROLL
      for (int i = Capacity - 1; i > 0; --i) values_[i] = std::min(values_[i], std::max(values_[i - 1], value));
      values_[0] = std::min(values_[0], value);
    } else {
      int at = held_ < count_ ? held_++ : count_ - 1;
      for (; at > 0 && values_[at - 1] > value; --at) values_[at] = values_[at - 1];
      values_[at] = value;
      if (held_ == count_) limit_ = values_[count_ - 1];
    }
  }

  [[nodiscard]] HOST_DEVICE double sum_of_roots() const {
    double sum = 0;
    for (int i = 0; i < (in_registers ? Capacity : held_); ++i) sum += std::sqrt(values_[i]);
    return sum;
  }

 private:
  static constexpr bool in_registers = Capacity <= 9;
  std::array<double, Capacity> values_;
  int count_;
  int held_ = 0;
  double limit_ = HUGE_VAL;
};

template <int Capacity>
struct MeanDistance {
  TreeView tree;
  int k;  ///< At least 1, and less than the number of points.

  HOST_DEVICE std::uint32_t operator()(const ListedPoint& point) const {
    // The point finds itself too, at a distance that adds nothing.
    SmallestValues<Capacity> least(k + 1);
    walk<3>(
        tree.nodes, point.position, [&](const Node&, double distance) { return distance < least.limit(); },
        [&](const Node& leaf) {
          for (std::uint32_t i = leaf.begin; i < leaf.end; ++i) {
            const double distance = squared_distance(point.position, tree.points[i].position);
            if (distance < least.limit()) least.take(distance);
          }
        });
    return std::bit_cast<std::uint32_t>(static_cast<float>(least.sum_of_roots() / k));
  }
};

struct CountWithin {
  TreeView tree;
  double squared_radius;

  HOST_DEVICE std::uint32_t operator()(const ListedPoint& point) const {
    const Position& from = point.position;
    std::uint32_t count = 0;
    // A crowded node that lies wholly inside is counted without being opened, and so is never put aside to wait.
    const auto is_wanted = [&](const Node& node, double distance) {
      if (distance > squared_radius) return false;
      if (node.children == 0) return true;
      Position farthest;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        farthest[axis] =
            from[axis] - node.box.min[axis] > node.box.max[axis] - from[axis] ? node.box.min[axis] : node.box.max[axis];
      }
      if (squared_distance(from, farthest) > squared_radius) return true;
      count += node.end - node.begin;
      return false;
    };
    walk<3>(tree.nodes, from, is_wanted, [&](const Node& leaf) {
      for (std::uint32_t i = leaf.begin; i < leaf.end; ++i) {
        count += squared_distance(from, tree.points[i].position) <= squared_radius ? 1 : 0;
      }
    });
    return count - 1;
  }
};

struct HeightAbove {
  TreeView ground;

  HOST_DEVICE std::uint32_t operator()(const ListedPoint& point) const {
    double nearest = HUGE_VAL;
    double height = HUGE_VAL;
    const auto is_better = [&](double distance, double z) {
      return distance < nearest || (distance == nearest && z < height);
    };
    walk<2>(
        ground.nodes, point.position,
        [&](const Node& node, double distance) { return is_better(distance, node.box.min[2]); },
        [&](const Node& leaf) {
          for (std::uint32_t i = leaf.begin; i < leaf.end; ++i) {
            const Position& below = ground.points[i].position;
            const double distance = squared_distance<2>(point.position, below);
            if (!is_better(distance, below[2])) continue;
            nearest = distance;
            height = below[2];
          }
        });
    return std::bit_cast<std::uint32_t>(static_cast<float>(point.position[2] - height));
  }
};

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE

#pragma once

// The spatial index: a set's points along a Morton curve, under a binary tree of boxes. Only the algorithms' source
// files include this.

#include "compute/spatial/storage.hpp"
#include "compute/system.hpp"
#include "core/progress.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {

inline constexpr std::uint32_t leaf_points = 16;
/// Below 64 levels, nodes are only halved.
inline constexpr std::uint32_t max_tree_depth = 96;

template <class T>
struct Box {
  Stored<T> min;
  Stored<T> max;
};

/// The root is node 0. A node's points lie side by side.
template <class T>
struct alignas(16) Node {
  Box<T> box;
  std::uint32_t first;  ///< A leaf's first point, or else the first of two children that lie side by side.
  std::uint32_t size;   ///< In points.

  [[nodiscard]] constexpr bool is_leaf() const { return size <= leaf_points; }
};

template <class T>
struct Tree {
  Points points;
  const Node<T>* nodes;
  std::array<float, 3> scale{};

  explicit Tree(const PointSet::Storage& set) : points(set.points), nodes(data_of<Node<T>>(set.nodes)) {
    for (std::size_t axis = 0; axis < 3; ++axis) scale[axis] = static_cast<float>(points.scale[axis]);
  }
  [[nodiscard]] constexpr const Stored<T>& operator[](std::uint32_t point) const { return points.stored<T>(point); }

  /// The nearest number of the tree's type whose differences from the tree's points do not overflow.
  [[nodiscard]] DEVICE T stored_near(double value, std::size_t axis) const {
    constexpr double most = std::numeric_limits<T>::max();
    if constexpr (std::is_integral_v<T>) {
      const Box<T>& box = nodes[0].box;
      const double steps = std::rint((value - points.offset[axis]) / points.scale[axis]);
      return static_cast<T>(std::clamp(steps, std::max(box.max[axis], 0) - most, std::min(box.min[axis], 0) + most));
    } else {
      return static_cast<T>(std::min(std::max(value, -most), +most));
    }
  }
};

/// The exact one, which every result is defined by.
template <std::size_t Axes = 3>
constexpr double squared_distance(const Position& a, const Position& b) {
  double sum = (a[0] - b[0]) * (a[0] - b[0]);
  for (std::size_t axis = 1; axis < Axes; ++axis) sum += (a[axis] - b[axis]) * (a[axis] - b[axis]);
  return sum;
}

/// Gives a set that is not empty its index, unless it has one. With two axes, it is made for searches that ignore z.
void build_tree(Device& device, PointSet::Storage& set, const Progress& progress, std::size_t axes = 3);

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE

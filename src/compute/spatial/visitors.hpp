#pragma once

// A packet of one set's points in the tree of another. Only the algorithms' source files include this.

#include "compute/spatial/packets.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {

using Floats = Lanes<float>;
using Integers = Lanes<std::int32_t>;
using Offsets = std::array<Floats, 3>;

HOST_DEVICE inline Floats dot(const Offsets& a, const Offsets& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/// A thread's points, each as a position of the tree's own type and what is left over. An offset from one is rounded
/// only after the subtraction, and depends on nothing but its two ends; and no point is nearer than a box around it.
template <class T>
class Visitors {
 public:
  /// From `first` on. Past the end, the last stands in.
  DEVICE Visitors(const Tree<T>& tree, const Points& points, std::uint32_t first) : scale_(tree.scale) {
    for (std::uint32_t lane = 0; lane < thread_lanes; ++lane) {
      const Position position = points.position(std::min(first + lane, points.count - 1));
      UNROLL
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const T near = tree.stored_near(position[axis], axis);
        lane_of(near_[axis], lane) = near;
        lane_of(rest_[axis], lane) = static_cast<float>(position[axis] - tree.points.value(near, axis));
      }
    }
  }

  [[nodiscard]] DEVICE Offsets to(const Stored<T>& point) const {
    return {along(point[0], 0), along(point[1], 1), along(point[2], 2)};
  }
  [[nodiscard]] DEVICE Floats squared_distance(const Stored<T>& point) const {
    const Offsets offset = to(point);
    return dot(offset, offset);
  }
  [[nodiscard]] DEVICE Floats squared_distance(const Box<T>& box) const {
    const auto gap = [&](std::size_t axis) {
      return greatest(greatest(along(box.min[axis], axis), -along(box.max[axis], axis)), Floats{});
    };
    const Offsets offset{gap(0), gap(1), gap(2)};
    return dot(offset, offset);
  }

 private:
  [[nodiscard]] DEVICE Floats along(T stored, std::size_t axis) const {
    const Floats steps = as_floats(stored - near_[axis]);
    if constexpr (std::is_integral_v<T>) {
      return steps * scale_[axis] - rest_[axis];
    } else if constexpr (std::is_same_v<T, float>) {
      return steps - rest_[axis];
    } else {
      return steps;
    }
  }

  std::array<Lanes<T>, 3> near_;
  Offsets rest_;
  std::array<float, 3> scale_;
};

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cloudsieve/array.hpp"

namespace cloudsieve::v1 {

/// A box for each cluster that has kept points, in the order of their numbers. Each array has an element for each.
struct ClusterBoxes {
  /// The tightest box that is turned only about z.
  struct Upright {
    std::array<double, 3> centre{};
    std::array<double, 3> size{};  ///< Length, width and height. The length is not less than the width.
    double degrees = 0;            ///< From x to its length, anticlockwise: above -90, and up to 90.
  };

  Array<std::int64_t> cluster;
  Array<std::int64_t> points;
  Array<Bounds> bounds;
  Array<std::array<double, 3>> centroid;
  Array<Upright> upright;

  [[nodiscard]] std::size_t size() const { return cluster.size(); }
};

}  // namespace cloudsieve::v1

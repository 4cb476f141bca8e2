#pragma once

// Only the algorithms' source files include this.

#include "compute/spatial/packets.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {

/// What squared distances between a set's points are compared with, to tell those that are at most so far apart.
struct Radius {
  /// In steps of an integer grid. A point exactly R away stays within R whichever way its coordinates were rounded.
  static constexpr double slack = 1e-5;

  double squared;   ///< For exact distances.
  float surely_in;  ///< For a Probe's. Those between the two are close calls.
  float surely_out;

  Radius(const PointSet::Storage& set, double radius) {
    if (const Encoding& grid = set.encodings[0]; !is_float(grid.type)) radius += slack * grid.scale;
    squared = radius * radius;
    const double rough = squared + Probe<float>::floor;
    surely_in = static_cast<float>(std::min(rough / set.points.margin, 1e38));
    surely_out = rough < 1e38 ? static_cast<float>(rough * set.points.margin) : HUGE_VALF;
  }
};

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE

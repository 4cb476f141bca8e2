#pragma once

#include "core/box_algebra.hpp"
#include "formats/records.hpp"

namespace cloudsieve::formats {

/// Of the finite values that the first three columns have in these rows.
inline Bounds box_round(std::span<const Column> columns, Rows rows) {
  Bounds box = no_bounds;
  std::vector<double> values(rows.size());
  for (std::size_t axis = 0; axis < 3; ++axis) {
    gather_values(columns[axis], rows, values.data());
    for (const double value : values) {
      if (!std::isfinite(value)) continue;
      box.min[axis] = std::min(box.min[axis], value);
      box.max[axis] = std::max(box.max[axis], value);
    }
  }
  return box;
}

}  // namespace cloudsieve::formats

#pragma once

#include <cstdint>

#include "core/bounds.hpp"

namespace cloudsieve::formats {

/// The points of a LAZ chunk, and so of any run that a format leaves to choose.
inline constexpr std::uint64_t usual_run_points = 50'000;

/// Consecutive points of a file that can quickly be read by themselves, and where they lie.
struct IndexedRun {
  std::uint64_t first = 0;
  std::uint64_t points = 0;
  Bounds box;
  bool is_box_sure = false;  ///< Otherwise it is only what the header says of the whole file, or all of space.
  double spacing = 0;        ///< Not 0 for a node of an octree, whose descendants fill the gaps between its points.
};

}  // namespace cloudsieve::formats

#pragma once

#include <cstdint>

#include "compute/algorithms.hpp"
#include "compute/views.hpp"
#include "core/bounds.hpp"

namespace cloudsieve {

/// The benchmark's baseline: a threshold and its box as Thrust is usually written. Every call waits and reads back.
class Baseline : public Algorithms {
 public:
  using Algorithms::Algorithms;

  struct Segment {
    std::uint32_t first_point;
    std::uint32_t points;
    std::array<const std::byte*, 3> position;
    std::array<std::byte*, 3> output;
  };

  /// copy_if, and then minmax_element on each axis. Returns how many points were copied, and if any were, writes their
  /// box in stored units.
  virtual std::uint32_t filter(const Segment& segment, ScalarType position_type, const ColumnView& field,
                               KeyRange range, Bounds& box) = 0;
};

}  // namespace cloudsieve

#pragma once

// How much of a cloud there is memory for. The sizes of a point here are measured peaks, rounded up.

#include <cstdint>
#include <span>

#include "formats/survey.hpp"
#include "memory/device.hpp"
#include "steps/step.hpp"

namespace cloudsieve::tiling {

/// In points.
struct Budget {
  std::uint64_t slice = 0;
  std::uint64_t tile = 0;  ///< What one should have, with its margin.
  std::uint64_t most = 0;  ///< What one may have, where it cannot be divided.
  /// Not points. A GPU works on one while the cores prepare the next.
  std::uint64_t tiles_at_once = 1, slices_at_once = 1;
};

/// From the memory that is free now.
Budget budget_for(const Device& device, std::span<const Field> fields);

enum class Fit : std::uint8_t {
  whole,
  host_only,  ///< Not the card, or not with room to spare.
  none,
};

/// Whether the files could go through the steps whole, beside the references that those name.
Fit fit_of(const Survey& survey, std::span<const Step> steps, const Device& device);

/// The points in the files of a reference, and in those that its own steps name. 0 for one that is lent.
std::uint64_t points_referred_to(std::span<const Step> steps);

}  // namespace cloudsieve::tiling

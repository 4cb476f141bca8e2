#pragma once

#include <optional>

#include "pipeline/pipeline.hpp"

namespace cloudsieve {

/// Where most of the kept points are, which strays and gaps can make very different from their box.
struct Bulk {
  Bounds bounds;
  std::array<double, 3> middle;  ///< The position of a kept point.
};

/// From a small even sample. Nothing if no point is kept. Waits for the device.
std::optional<Bulk> bulk_of_kept(Pipeline& pipeline);

}  // namespace cloudsieve

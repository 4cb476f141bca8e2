#pragma once

#include <cstdint>

#include "pipeline/pipeline.hpp"

namespace cloudsieve {

/// Medians of three runs, by the wall clock.
struct RasterTimes {
  std::uint64_t cells = 0;
  double gridding_ms = 0;  ///< From points on the device to mean heights on the host, with new scratch memory.
  double filled_ms = 0;    ///< The same, with a fill of ten cells.
  double geotiff_ms = 0;   ///< Compressing the former, and writing it to a temporary file.
};

RasterTimes time_raster(Pipeline& pipeline, double cell);

}  // namespace cloudsieve

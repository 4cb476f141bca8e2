#pragma once

#include <optional>

#include "compute/gridding.hpp"
#include "pipeline/pipeline.hpp"

namespace cloudsieve {

/// The kept points' raster, made on their device. It spans their cells, and has none if there is no such point. Waits
/// for the steps. Throws before any work on it if it cannot fit.
RasterGrid rasterise(Pipeline& pipeline, const RasterSpec& spec);

/// Throws an Error that names `cloud` if the raster has no cells.
void require_cells(const RasterGrid& raster, std::string_view cloud);

// The parts of that, for those who cannot wait or have only a slice.

/// One with no values yet, for kept points in this box. Throws if the spec does not suit the cloud.
RasterGrid blank_raster(Pipeline& pipeline, const RasterSpec& spec, const std::optional<Bounds>& box);

/// With no memory yet. Throws if they and the raster that is made of them would not fit the host.
Tallies plan_tallies(const RasterSpec& spec, const CellRange& cells, const Encoding& values);

/// Queues the work that turns tallies into the values of `cells`.
void finish_raster(Gridding& gridding, const Tallies& tallies, const RasterSpec& spec, const CellRange& cells,
                   float* values);

/// Queues all the work for the cells, of which there must be some, once the steps are done.
Scratch<float> queue_raster(Pipeline& pipeline, const RasterSpec& spec, const CellRange& cells);

}  // namespace cloudsieve

#include "pipeline/live_raster.hpp"

#include <utility>

#include "pipeline/rasterising.hpp"

namespace cloudsieve {

void LiveRaster::request(Pipeline& pipeline, const RasterSpec& spec) {
  RasterGrid raster = blank_raster(pipeline, spec, pipeline.numbers().bounds);
  if (!raster.cells.empty()) {
    const Scratch<float> values = queue_raster(pipeline, spec, raster.cells);
    mailbox_.post(reinterpret_cast<const std::byte*>(values.data()), raster.cells.size() * sizeof(float));
  }
  posted_ = std::move(raster);
}

std::optional<RasterGrid> LiveRaster::collect() {
  if (posted_ && !posted_->cells.empty()) {
    const std::span<const std::byte> message = mailbox_.collect();
    if (message.empty()) return std::nullopt;
    const auto* values = reinterpret_cast<const float*>(message.data());
    posted_->values.assign(values, values + posted_->cells.size());
  }
  return std::exchange(posted_, std::nullopt);
}

}  // namespace cloudsieve

#pragma once

#include <optional>

#include "core/raster.hpp"
#include "memory/mailbox.hpp"
#include "pipeline/pipeline.hpp"

namespace cloudsieve {

/// Brings rasters to the host for a window, which must not wait for them. It has one on its way at a time.
class LiveRaster {
 public:
  explicit LiveRaster(Device& device) : mailbox_(device) {}

  [[nodiscard]] bool is_in_flight() const { return posted_.has_value(); }
  /// Nothing may be in flight. The steps must be done, and the pipeline's numbers current.
  void request(Pipeline& pipeline, const RasterSpec& spec);
  /// The raster, once, if it has arrived.
  std::optional<RasterGrid> collect();

 private:
  Mailbox mailbox_;
  std::optional<RasterGrid> posted_;  ///< All but its values.
};

}  // namespace cloudsieve

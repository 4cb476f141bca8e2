#pragma once

#include <optional>
#include <span>
#include <string>

#include "document/layer_raster.hpp"

namespace cloudsieve {

/// Keeps a marked volume measured while its outline and its layers are edited. The surfaces are gridded on the device
/// with a margin, so that most moves of the outline only sum the cells again.
class LiveVolume {
 public:
  /// For each frame. `layer` is one of `layers`. Returns whether volume() has changed.
  bool update(std::span<const LayerPtr> layers, const Layer& layer, const MarkedVolume& marked);

  /// Whether the latest update() has been answered.
  [[nodiscard]] bool is_current() const { return is_current_; }
  /// The latest answer, or else why there is none.
  [[nodiscard]] const std::optional<Volume>& volume() const { return volume_; }
  [[nodiscard]] const std::string& problem() const { return problem_; }
  /// The layer's, in and around the outline.
  [[nodiscard]] const RasterGrid& heights() const { return top_.raster(); }

 private:
  bool measure(const Layer& layer, const Layer* base, const VolumeSpec& spec);

  RasterSpec gridded_;
  LayerRaster top_;
  std::optional<LayerRaster> bottom_;
  std::optional<VolumeSpec> measured_;  ///< None once a surface has changed.
  bool is_current_ = false;
  std::optional<Volume> volume_;
  std::string problem_;
};

/// Null unless its base is a layer. Throws an Error if that one is closed.
const Layer* base_of(std::span<const LayerPtr> layers, const MarkedVolume& marked);

}  // namespace cloudsieve

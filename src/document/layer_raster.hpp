#pragma once

#include <memory>
#include <optional>
#include <string>

#include "document/layer.hpp"
#include "pipeline/live_raster.hpp"

namespace cloudsieve {

/// A round size of cell that holds a few of the layer's points.
double usual_cell(const Layer& layer);

/// A raster of a layer's kept points as they are drawn, which follows the layer's edits a frame or two behind. It waits
/// for the device only if the layer has a matrix.
class LayerRaster {
 public:
  explicit LayerRaster(Device& device) : live_(device) {}

  /// For each frame. Returns whether raster() or problem() has changed. With a class, only its points take part.
  bool update(const Layer& layer, const RasterSpec& spec, std::optional<int> only_class = {});

  /// Whether the latest update() has been answered.
  [[nodiscard]] bool is_current() const { return is_current_; }
  /// The spec that raster() answers, if one has been made.
  [[nodiscard]] const std::optional<RasterSpec>& spec() const { return answered_; }
  [[nodiscard]] const RasterGrid& raster() const { return raster_; }
  /// Why it could not be made, if it could not.
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  /// All that a raster depends on.
  struct Question {
    const Pipeline* pipeline = nullptr;
    std::uint64_t revision = 0;  ///< 0 for a layer with a matrix, whose revision grows with every raster that is made.
    std::uint64_t position_stamp = 0;
    std::uint64_t kept = 0;
    std::vector<Step> steps;  ///< Of such a layer.
    RasterSpec spec;
    std::optional<int> only_class;

    bool operator==(const Question&) const = default;
  };

  bool collect();

  LiveRaster live_;
  Question asked_;
  bool is_current_ = false;
  std::optional<RasterSpec> answered_;
  RasterGrid raster_;
  std::string problem_;
};

}  // namespace cloudsieve

#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "document/layer.hpp"
#include "pipeline/live_raster.hpp"

namespace cloudsieve {

/// A round size of cell that holds a few of the layer's points.
double usual_cell(const Layer& layer);

/// As Layer::with_matrix_as_step(), with further steps after that one.
void with_last_steps(const Layer& layer, std::span<const Step> last, const std::function<void(Pipeline&)>& action);

/// A raster of a layer's kept points as they are drawn, which follows the layer's edits a frame or two behind. It waits
/// for the device only to count the points that a matrix or `last_steps` leave.
class LayerRaster {
 public:
  /// For each frame. Returns whether raster() or problem() has changed. `last_steps` are pointwise.
  bool update(const Layer& layer, const RasterSpec& spec, std::span<const Step> last_steps = {});

  /// Whether the latest update() has been answered.
  [[nodiscard]] bool is_current() const { return is_current_; }
  /// The spec that raster() answers, if one has been made.
  [[nodiscard]] const std::optional<RasterSpec>& spec() const { return answered_; }
  [[nodiscard]] const RasterGrid& raster() const { return raster_; }
  /// Why it could not be made, if it could not.
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  /// All that a raster depends on. The pipeline's revision will not do, since colours and other rasters raise it.
  struct Question {
    std::vector<Step> steps;
    std::vector<std::size_t> hidden;
    std::uint64_t stamps = 0;  ///< The sum of the columns'.
    std::uint64_t kept = 0;
    RasterSpec spec;

    bool operator==(const Question&) const = default;
  };

  void ask(const Layer& layer, std::span<const Step> last_steps);
  bool collect();

  std::shared_ptr<Pipeline> pipeline_;  ///< It keeps the device alive.
  std::optional<LiveRaster> live_;
  std::optional<Question> asked_;
  bool is_current_ = false;
  std::optional<RasterSpec> answered_;
  RasterGrid raster_;
  std::string problem_;
};

}  // namespace cloudsieve

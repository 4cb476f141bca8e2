#include "document/layer_raster.hpp"

#include <cmath>

#include "core/error.hpp"

namespace cloudsieve {

double usual_cell(const Layer& layer) {
  const double spacing = layer.pipeline->footprint().spacing;
  return std::isnormal(spacing) ? round_length_above(1.5 * spacing) : 1;
}

bool LayerRaster::collect() {
  std::optional<RasterGrid> arrived = live_.collect();
  if (!arrived) return false;
  raster_ = *std::move(arrived);
  answered_ = asked_.spec;
  problem_.clear();
  return true;
}

bool LayerRaster::update(const Layer& layer, const RasterSpec& spec, std::optional<int> only_class) {
  bool has_changed = collect();
  is_current_ = false;
  Pipeline& pipeline = *layer.pipeline;
  pipeline.request_numbers();
  if (live_.is_in_flight() || pipeline.numbers().revision != pipeline.revision() || pipeline.stack().progress() ||
      pipeline.stack().done() < pipeline.steps().size())
    return has_changed;

  Question question{&pipeline,
                    layer.is_moved() ? 0 : pipeline.revision(),
                    pipeline.stack().schema().position_stamp(),
                    pipeline.numbers().kept,
                    layer.is_moved() ? layer.all_steps() : std::vector<Step>{},
                    spec,
                    only_class};
  if (question != asked_) {
    asked_ = std::move(question);
    try {
      if (!layer.is_moved()) {
        live_.request(pipeline, spec, only_class);
      } else {
        layer.with_matrix_as_step([&](Pipeline& moved) {
          moved.wait_for_numbers();
          live_.request(moved, spec, only_class);
        });
      }
      has_changed |= collect();
    } catch (const Error& error) {
      raster_ = {};
      answered_ = spec;
      problem_ = error.what();
      has_changed = true;
    }
  }
  is_current_ = !live_.is_in_flight();
  return has_changed;
}

}  // namespace cloudsieve

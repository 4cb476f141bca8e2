#include "document/layer_raster.hpp"

#include <cmath>

#include "core/error.hpp"

namespace cloudsieve {

double usual_cell(const Layer& layer) {
  const Footprint footprint = layer.pipeline->footprint();
  // That spacing is along surfaces. In plan it is less under walls and trees, and far less where x and y are degrees.
  const auto [min, max] = footprint.bounds.value_or(Bounds{});
  const auto points = static_cast<double>(layer.pipeline->cloud().header().size);
  const double in_plan = std::sqrt((max[0] - min[0]) * (max[1] - min[1]) / points);
  const double spacing = std::isnormal(in_plan) ? std::min(in_plan, footprint.spacing) : footprint.spacing;
  return std::isnormal(spacing) ? round_length_above(1.5 * spacing) : 1;
}

void with_last_steps(const Layer& layer, std::span<const Step> last, const std::function<void(Pipeline&)>& action) {
  layer.with_matrix_as_step([&](Pipeline& pipeline) {
    std::vector<Step> steps = pipeline.steps();
    steps.insert(steps.end(), last.begin(), last.end());
    pipeline.set_steps(std::move(steps));
    action(pipeline);
  });
}

bool LayerRaster::collect() {
  std::optional<RasterGrid> arrived = live_->collect();
  if (!arrived) return false;
  raster_ = *std::move(arrived);
  answered_ = asked_->spec;
  problem_.clear();
  return true;
}

void LayerRaster::ask(const Layer& layer, std::span<const Step> last_steps) {
  with_last_steps(layer, last_steps, [&](Pipeline& pipeline) {
    pipeline.wait_for_numbers();
    live_->request(pipeline, asked_->spec);
  });
}

bool LayerRaster::update(const Layer& layer, const RasterSpec& spec, std::span<const Step> last_steps) {
  Pipeline& pipeline = *layer.pipeline;
  if (pipeline_ != layer.pipeline) {
    live_.emplace(*pipeline.cloud().engine().device);
    pipeline_ = layer.pipeline;
    asked_.reset();
    answered_.reset();
  }
  bool has_changed = collect();
  is_current_ = false;
  pipeline.request_numbers();
  const Stack& stack = pipeline.stack();
  if (live_->is_in_flight() || pipeline.numbers().revision != pipeline.revision() || stack.progress() ||
      stack.done() < stack.steps().size())
    return has_changed;

  Question question{layer.all_steps(), stack.hidden(), 0, pipeline.numbers().kept, spec};
  question.steps.insert(question.steps.end(), last_steps.begin(), last_steps.end());
  for (const ColumnPtr& column : stack.schema().columns) question.stamps += column->stamp();
  if (question != asked_) {
    asked_ = std::move(question);
    try {
      ask(layer, last_steps);
      has_changed |= collect();
    } catch (const Error& error) {
      raster_ = {};
      answered_ = spec;
      problem_ = error.what();
      has_changed = true;
    }
  }
  is_current_ = !live_->is_in_flight();
  return has_changed;
}

}  // namespace cloudsieve

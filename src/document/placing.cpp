#include "document/placing.hpp"

#include <algorithm>

#include "core/rigid.hpp"
#include "pipeline/matrix_sink.hpp"

namespace cloudsieve {
namespace {

/// The place of a new step that is to come before stage `index`, and before the reference that is named for it.
std::size_t before_reference(std::span<const Stage> stages, std::size_t index) {
  return index > 0 && !stages[index - 1].plan().against.empty() ? index - 1 : index;
}

/// Of the stages from `first` on that are done.
Matrix motion_from(const Stack& stack, std::size_t first) {
  Matrix motion = identity;
  for (std::size_t i = first; i < stack.done(); ++i) {
    const Stage& stage = stack.stages()[i];
    motion = stage.findings().moves.value_or(stage.plan().moves) * motion;
  }
  return motion;
}

/// Makes `start` the last thing to move the points before the fit, in the place of the layer's matrix.
void start_fit_at(Layer& layer, std::vector<Step> steps, std::size_t place, const glm::dmat4& start) {
  const Step step = matrix_step(start);
  if (place > 0 && steps[place - 1].kind == step.kind && steps[place - 1].enabled) {
    const Matrix& earlier = layer.pipeline->stack().stages()[place - 1].plan().moves;
    steps[place - 1] = with_argument(steps[place - 1], matrix_step(start * transform_of(earlier)).argument);
  } else if (start != glm::dmat4(1)) {
    steps.insert(steps.begin() + static_cast<std::ptrdiff_t>(place), step);
  }
  layer.pipeline->set_steps(std::move(steps));
  layer.matrix = layer.fitting = glm::dmat4(1);
}

}  // namespace

bool is_fit(const Plan& plan) { return plan.compares && !is_known(plan.moves); }

bool has_fit(const Layer& layer) { return std::ranges::any_of(layer.pipeline->stack().stages(), is_fit, &Stage::plan); }

glm::dvec3 middle_of(const Layer& layer) {
  const Bounds bounds = framed_bounds(*layer.pipeline, layer.pipeline->numbers().bounds);
  return 0.5 * (vector_of(bounds.min) + vector_of(bounds.max));
}

void move_layer(Layer& layer, const glm::dmat4& motion) {
  if (!has_fit(layer)) {
    layer.matrix = motion * layer.matrix;
    return;
  }
  const Stack& stack = layer.pipeline->stack();
  const std::size_t fit = std::ranges::find_if(stack.stages(), is_fit, &Stage::plan) - stack.stages().begin();
  const Matrix since = motion_from(stack, fit);
  if (!is_known(since)) throw Error("a step after the fit reprojects {}; switch that off to move it", layer.name());
  start_fit_at(layer, stack.steps(), before_reference(stack.stages(), fit),
               motion * layer.matrix * layer.fitting * transform_of(since));
}

std::size_t add_fit(Layer& layer, const Step& fit, const std::string& reference) {
  const std::span stages = layer.pipeline->stack().stages();
  const std::size_t place =
      std::ranges::find_if(stages, [](const Stage& stage) { return stage.plan().compares && !is_fit(stage.plan()); }) -
      stages.begin();
  std::vector<Step> steps = layer.pipeline->steps();
  const auto added = steps.insert(steps.begin() + static_cast<std::ptrdiff_t>(place), fit);
  if (place == 0 || stages[place - 1].output().reference == nullptr)
    steps.insert(added, parse_step("against", reference));
  const std::size_t later = stages.size() - place;
  start_fit_at(layer, std::move(steps), before_reference(stages, place), layer.matrix);
  return layer.pipeline->steps().size() - later - 1;
}

Matrix whole_motion(const Layer& layer) { return matrix_rows(layer.matrix) * motion_of(*layer.pipeline); }

}  // namespace cloudsieve

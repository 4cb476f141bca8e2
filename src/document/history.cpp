#include "document/history.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace cloudsieve {

History::State History::present() const {
  State state;
  for (const LayerPtr& layer : *layers_)
    state.push_back({layer, layer->pipeline->steps(), layer->matrix, layer->volumes});
  return state;
}

bool History::is_recorded() const {
  return std::ranges::equal(*layers_, recorded_, [](const LayerPtr& layer, const LayerState& state) {
    return layer == state.layer && layer->pipeline->steps() == state.steps && layer->matrix == state.matrix &&
           layer->volumes == state.volumes;
  });
}

void History::restore(const State& state) {
  Layers layers;
  for (const auto& [layer, steps, matrix, volumes] : state) {
    layer->pipeline->set_steps(steps);
    layer->matrix = matrix;
    layer->volumes = volumes;
    layers.push_back(layer);
  }
  *layers_ = std::move(layers);
}

void History::shorten(Edit& edit, const State& next) {
  constexpr std::size_t least_bytes = 256;
  for (std::size_t layer = 0; layer < edit.state.size(); ++layer) {
    const std::size_t next_layer = std::ranges::find(next, edit.state[layer].layer, &LayerState::layer) - next.begin();
    if (next_layer == next.size()) continue;
    const std::vector<Step>& others = next[next_layer].steps;
    for (std::size_t index = 0; index < edit.state[layer].steps.size(); ++index) {
      Step& step = edit.state[layer].steps[index];
      Shortened best{layer, index, next_layer, 0, 0};
      for (std::size_t other = 0; other < others.size() && step.argument.size() >= least_bytes; ++other) {
        const std::size_t bytes =
            std::ranges::mismatch(step.argument, others[other].argument).in1 - step.argument.begin();
        if (bytes > best.bytes) best = {layer, index, next_layer, other, bytes};
      }
      if (best.bytes < least_bytes) continue;
      edit.shortened.push_back(best);
      step.argument.erase(0, best.bytes).shrink_to_fit();
      step.values.clear();
    }
  }
}

History::State History::whole_state(const Edit& edit) const {
  State state = edit.state;
  for (const auto& [layer, index, next_layer, next_step, bytes] : edit.shortened) {
    Step& step = state[layer].steps[index];
    step = with_argument(step, recorded_[next_layer].steps[next_step].argument.substr(0, bytes) + step.argument);
  }
  return state;
}

void History::push(std::vector<Edit>& edits, Layer* applied) {
  State state = present();
  edits.push_back(
      {recorded_, applied, applied != nullptr ? applied->pipeline->stack().hidden() : std::vector<std::size_t>{}});
  shorten(edits.back(), state);
  recorded_ = std::move(state);
}

void History::record() {
  if (is_recorded()) return;
  push(past_, nullptr);
  future_.clear();
  forget_closed_layers();
}

void History::apply(Layer& layer, const Progress& progress) {
  record();
  layer.apply(progress);
  push(past_, &layer);
  future_.clear();
}

bool History::was_applied_among_other_files(const Layer& layer) const {
  return std::ranges::any_of(past_, [&](const Edit& edit) {
    if (edit.applied != &layer || edit.hidden == layer.pipeline->stack().hidden()) return false;
    const auto own = std::ranges::find(edit.state, &layer, [](const LayerState& state) { return state.layer.get(); });
    return !std::ranges::all_of(own->steps, is_pointwise);
  });
}

void History::undo(const Progress& progress) { travel(past_, future_, progress); }

void History::redo(const Progress& progress) { travel(future_, past_, progress); }

void History::travel(std::vector<Edit>& from, std::vector<Edit>& to, const Progress& progress) {
  record();
  if (from.empty()) return;
  const State state = whole_state(from.back());
  Layer* const applied = from.back().applied;
  try {
    if (applied != nullptr) &from == &past_ ? applied->pipeline->undo(progress) : applied->apply(progress);
    restore(state);
  } catch (...) {
    revert();
    throw;
  }
  push(to, applied);
  from.pop_back();
}

void History::forget_closed_layers() {
  std::set<LayerPtr> seen(layers_->begin(), layers_->end());
  std::uint64_t points = 0;
  for (auto edit = past_.rbegin(); edit != past_.rend(); ++edit) {
    for (const LayerState& state : edit->state) {
      if (seen.insert(state.layer).second) points += state.layer->pipeline->cloud().header().size;
    }
    if (points <= closed_points_ || edit == past_.rbegin()) continue;
    past_.erase(past_.begin(), edit.base());
    return;
  }
}

}  // namespace cloudsieve

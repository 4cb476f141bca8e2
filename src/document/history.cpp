#include "document/history.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace cloudsieve {

History::State History::present() const {
  State state;
  for (const LayerPtr& layer : *layers_) state.push_back({layer, layer->pipeline->steps(), layer->matrix});
  return state;
}

bool History::is_recorded() const {
  return std::ranges::equal(*layers_, recorded_, [](const LayerPtr& layer, const LayerState& state) {
    return layer == state.layer && layer->pipeline->steps() == state.steps && layer->matrix == state.matrix;
  });
}

void History::restore(const State& state) {
  Layers layers;
  for (const auto& [layer, steps, matrix] : state) {
    layer->pipeline->set_steps(steps);
    layer->matrix = matrix;
    layers.push_back(layer);
  }
  *layers_ = std::move(layers);
}

void History::push(std::vector<Edit>& edits, Layer* applied) {
  State state = present();
  edits.push_back(
      {recorded_, applied, applied != nullptr ? applied->pipeline->stack().hidden() : std::vector<std::size_t>{}});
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
  const State& state = from.back().state;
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

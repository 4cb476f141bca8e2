#include "viewer/app/layer_comparison.hpp"

#include <algorithm>

namespace cloudsieve {

bool are_all_tinted(const Layers& layers) { return std::ranges::count(layers, Tint::none, &Layer::tint) == 0; }

void toggle_tints(const Layers& layers) {
  constexpr std::array tints{Tint::teal, Tint::orange, Tint::violet, Tint::green, Tint::pink, Tint::grey};
  const bool takes_off = are_all_tinted(layers);
  const auto uses = [&](Tint tint) { return std::ranges::count(layers, tint, &Layer::tint); };
  for (const LayerPtr& layer : layers) {
    if (takes_off || layer->tint == Tint::none)
      layer->tint = takes_off ? Tint::none : std::ranges::min(tints, {}, uses);
  }
}

bool LayerFlip::is_on(const Layers& layers) const {
  const auto shown = std::ranges::find_if(layers, &Layer::visible);
  const auto takes_part = [&](const LayerPtr& layer) { return std::ranges::count(ids_, layer->id) > 0; };
  return std::ranges::count_if(layers, &Layer::visible) == 1 && takes_part(*shown) &&
         std::ranges::count_if(layers, takes_part) > 1;
}

void LayerFlip::next(const Layers& layers, Focus& focus) {
  const auto shown = std::ranges::count_if(layers, &Layer::visible);
  if (!is_on(layers)) {
    ids_.clear();
    for (const LayerPtr& layer : layers) {
      if (layer->visible || shown < 2) ids_.push_back(layer->id);
    }
  }
  std::erase_if(ids_, [&](std::size_t id) { return find_layer(layers, id) == nullptr; });
  const std::size_t last = shown == 1 ? (*std::ranges::find_if(layers, &Layer::visible))->id : focus.layer;
  const std::size_t place = std::ranges::find(ids_, last) - ids_.begin() + 1;
  const std::size_t id = ids_[place < ids_.size() ? place : 0];
  for (const LayerPtr& layer : layers) layer->visible = layer->id == id;
  focus = {.layer = id, .tool = focus.tool};
}

void LayerFlip::stop(const Layers& layers) {
  if (!is_on(layers)) return;
  for (const LayerPtr& layer : layers) layer->visible = std::ranges::count(ids_, layer->id) > 0;
}

}  // namespace cloudsieve

#include "document/picked_pairs.hpp"

#include <cmath>

#include "core/rigid.hpp"

namespace cloudsieve {

void PickedPairs::add(const Layer& layer, const MeasuredPoint& first, const MeasuredPoint& second) {
  if ((first.layer == layer.id) == (second.layer == layer.id))
    throw Error("a pair is one point of {} and one of another layer", layer.name());
  pairs_.push_back(first.layer == layer.id ? Pair{first, second} : Pair{second, first});
}

void PickedPairs::follow(std::span<const LayerPtr> layers) {
  std::erase_if(pairs_, [&](const Pair& pair) {
    return find_layer(layers, pair.from.layer) == nullptr || find_layer(layers, pair.to.layer) == nullptr;
  });
  for (auto& [from, to] : pairs_) {
    from.follow(*find_layer(layers, from.layer));
    to.follow(*find_layer(layers, to.layer));
  }
}

std::optional<PickedPairs::Fit> PickedPairs::fit() const {
  std::vector<PointPair> places;
  for (const auto& [from, to] : pairs_) {
    if (from.is_lost || to.is_lost) return std::nullopt;
    places.push_back({position_of(from.position), position_of(to.position)});
  }
  const auto motion = fit_pairs(places);
  if (!motion) return std::nullopt;
  Fit fit{transform_of(*motion)};
  for (const auto& [from, to] : places) {
    fit.residuals.push_back(distance_between(moved_by(*motion, from), to));
    fit.rms = std::hypot(fit.rms, fit.residuals.back() / std::sqrt(places.size()));
  }
  return fit;
}

}  // namespace cloudsieve

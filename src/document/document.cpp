#include "document/document.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "document/references.hpp"

namespace cloudsieve {
namespace {

std::vector<MarkedVolume> volumes_of(const Layers& layers) {
  std::vector<MarkedVolume> all;
  for (const LayerPtr& layer : layers) all.insert(all.end(), layer->volumes.begin(), layer->volumes.end());
  return all;
}

/// Names each base by its layer's place. One that is closed gives way to the rim.
void renumber_bases(const Layers& layers, std::vector<MarkedVolume>& volumes) {
  for (MarkedVolume& volume : volumes) {
    if (volume.spec.base != Base::surface) continue;
    volume.base_layer = std::ranges::find(layers, volume.base_layer, &Layer::id) - layers.begin();
    if (volume.base_layer == layers.size()) volume.spec.base = Base::rim;
  }
}

}  // namespace

void Document::reset(Layers opened, const Session& session) {
  layers = std::move(opened);
  history = History(layers);
  look = session.look;
  measurements = saved_measurements_ = session.measurements;
  saved_volumes_ = volumes_of(layers);
  profile = session.profile;
  next_id_ = layers.size();
  move_measurements();
}

void Document::put(LayerPtr layer) {
  const auto old = std::ranges::find(layers, layer->id, &Layer::id);
  if (old == layers.end() && layers.size() >= max_layers) throw Error("there may be at most {} layers", max_layers);
  if (old == layers.end()) return layers.push_back(std::move(layer));
  layer->saved_steps = (*old)->saved_steps;
  // Its steps may name a layer that has been closed.
  layer->pipeline->cloud().share_references((*old)->pipeline->cloud().references());
  *old = std::move(layer);
}

void Document::close(std::size_t id) {
  std::erase_if(layers, [&](const LayerPtr& layer) { return layer->id == id; });
}

void Document::move_measurements() {
  for (Measurement& points : measurements) {
    for (MeasuredPoint& point : points) {
      if (const Layer* layer = find_layer(layers, point.layer)) point.follow(*layer);
    }
  }
}

Session Document::session() const {
  Session session{.look = look, .camera = camera, .up = camera.up_axis, .profile = profile};
  for (const LayerPtr& layer : layers)
    session.layers.emplace_back(layer->saved()).steps = session_steps(layers, *layer);
  for (SavedLayer& layer : session.layers) renumber_bases(layers, layer.volumes);
  for (const Measurement& points : measurements) {
    Measurement saved;
    for (const MeasuredPoint& point : points) {
      const std::size_t place = std::ranges::find(layers, point.layer, &Layer::id) - layers.begin();
      if (place < layers.size() && !point.is_lost) saved.push_back({point.position, place});
    }
    if (saved.size() == points.size()) session.measurements.push_back(std::move(saved));
  }
  return session;
}

std::vector<std::string> Document::session_warnings() const {
  std::vector<std::string> warnings = reference_warnings(layers);
  const auto is_lost = [&](const MeasuredPoint& point) {
    return point.is_lost && find_layer(layers, point.layer) != nullptr;
  };
  if (std::ranges::any_of(measurements,
                          [&](const Measurement& points) { return std::ranges::any_of(points, is_lost); }))
    warnings.emplace_back("Measurements that a step has put away are not in it. Switch that step off, and save again");
  for (const MarkedVolume& volume : volumes_of(layers)) {
    if (volume.spec.base == Base::surface && find_layer(layers, volume.base_layer) == nullptr)
      warnings.push_back(volume.name +
                         " will open with its rim as the base, since the layer that was its base is closed");
  }
  for (const LayerPtr& layer : layers) {
    if (!history.was_applied_among_other_files(*layer)) continue;
    warnings.push_back(
        fmt::format("{} will open with other points: its percentiles and neighbours were applied while "
                    "other files were shown",
                    layer->name()));
  }
  return warnings;
}

bool Document::has_unsaved_work() const {
  const auto is_edited = [](const LayerPtr& layer) {
    return !std::ranges::equal(layer->all_steps(), layer->saved_steps, same_effect);
  };
  const std::vector<MarkedVolume> volumes = volumes_of(layers);
  return std::ranges::any_of(layers, is_edited) || (!volumes.empty() && volumes != saved_volumes_) ||
         (!measurements.empty() && measurements != saved_measurements_);
}

void Document::mark_saved() {
  for (const LayerPtr& layer : layers) layer->mark_saved();
  saved_measurements_ = measurements;
  saved_volumes_ = volumes_of(layers);
}

}  // namespace cloudsieve

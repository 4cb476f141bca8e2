#include "render/volume_maps.hpp"

#include <cmath>
#include <glm/common.hpp>

#include "pipeline/volume_text.hpp"

namespace cloudsieve {
namespace {

/// An outline follows the ground in about so many pieces.
constexpr std::size_t outline_pieces = 160;
constexpr Rgba outline_colour{48, 204, 196, 255};

void paint(VolumeMap& map, const Volume& volume) {
  const auto [low, high] = usual_range(volume.difference).value_or(ColourRange{});
  map.reach = std::max(-low, high);
  const RasterGrid& heights = map.live.heights();
  if (const auto range = usual_range(heights)) map.level = (*range)[0];
  map.texture.paint(volume.difference, {palette_of(ColourMap::balance), {-map.reach, map.reach}, &heights});
}

void add_outline(Sketch& sketch, const VolumeMap& map, const MarkedVolume& marked, Rgba colour) {
  const auto& outline = marked.spec.outline;
  const std::size_t pieces = outline_pieces / outline.size() + 1;
  const auto along = [&](std::size_t piece) {
    const auto& [x0, y0] = outline[piece / pieces % outline.size()];
    const auto& [x1, y1] = outline[(piece / pieces + 1) % outline.size()];
    const double share = static_cast<double>(piece % pieces) / static_cast<double>(pieces);
    return map.place_at(glm::mix(glm::dvec2(x0, y0), glm::dvec2(x1, y1), share));
  };
  for (std::size_t piece = 0; piece < pieces * outline.size(); ++piece)
    sketch.lines.push_back({along(piece), along(piece + 1), outline_colour});
  std::string label = marked.name;
  if (const auto& volume = map.live.volume(); volume && volume->area > 0)
    label += "   " + quantity_text(volume->net(), VolumeUnits(volume->difference.crs).volume);
  sketch.captions.push_back({map.place_at(middle_of(outline)), label, colour});
}

}  // namespace

glm::dvec3 VolumeMap::place_at(glm::dvec2 plan) const {
  const RasterGrid& heights = live.heights();
  const CellRange cell = cells_of({{plan.x, plan.y}, {plan.x, plan.y}}, heights.cell);
  const float height = heights.at(cell.west, cell.south);
  return {plan, std::isfinite(height) ? height : level};
}

glm::dvec2 middle_of(std::span<const std::array<double, 2>> outline) {
  glm::dvec2 sum(0);
  for (const auto& [x, y] : outline) sum += glm::dvec2(x, y);
  return sum / static_cast<double>(outline.size());
}

void VolumeMaps::update(std::span<const LayerPtr> layers) {
  std::erase_if(maps_, [&](const auto& entry) {
    const Layer* layer = find_layer(layers, entry.first.first);
    return layer == nullptr || entry.first.second >= layer->volumes.size();
  });
  for (const LayerPtr& layer : layers) {
    for (std::size_t i = 0; i < layer->volumes.size(); ++i) {
      VolumeMap& map = maps_[{layer->id, i}];
      if (!map.live.update(layers, *layer, layer->volumes[i])) continue;
      if (const auto& volume = map.live.volume()) paint(map, *volume);
    }
  }
}

bool VolumeMaps::is_working() const {
  return std::ranges::any_of(maps_, [](const auto& entry) { return !entry.second.live.is_current(); });
}

const VolumeMap* VolumeMaps::find(const Layer& layer, std::size_t index) const {
  const auto found = maps_.find({layer.id, index});
  return found != maps_.end() ? &found->second : nullptr;
}

void VolumeMaps::add_to(Sketch& sketch, std::span<const LayerPtr> layers, Background background, bool with_maps) const {
  for (const LayerPtr& layer : layers) {
    for (std::size_t i = 0; i < layer->volumes.size() && layer->visible; ++i) {
      const VolumeMap* map = find(*layer, i);
      if (map == nullptr) continue;
      if (!layer->volumes[i].spec.outline.empty())
        add_outline(sketch, *map, layer->volumes[i], inks_for(background).text);
      const auto& volume = map->live.volume();
      if (!with_maps || !volume || volume->difference.cells.empty()) continue;
      const RasterGrid& difference = volume->difference;
      const glm::dvec2 corner(difference.west(), difference.north());
      const glm::dvec2 cells(difference.cells.columns(), -difference.cells.rows());
      sketch.maps.push_back({corner, corner + difference.cell * cells, map->texture.name()});
    }
  }
}

}  // namespace cloudsieve

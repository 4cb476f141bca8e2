#pragma once

#include <map>
#include <span>

#include "document/live_volume.hpp"
#include "document/sketch.hpp"
#include "render/relief.hpp"

namespace cloudsieve {

/// A marked volume's figures, and the picture of its height above the base.
struct VolumeMap {
  LiveVolume live;
  ReliefTexture texture;
  double reach = 0;  ///< The height at the colour map's upper end, and the depth at its lower.
  double level = 0;  ///< A height for places where the layer has none.

  /// On the layer's surface.
  [[nodiscard]] glm::dvec3 place_at(glm::dvec2 plan) const;
};

/// The mean of an outline's corners.
glm::dvec2 middle_of(std::span<const std::array<double, 2>> outline);

/// The volumes of all the layers.
class VolumeMaps {
 public:
  /// For each frame, after any edit.
  void update(std::span<const LayerPtr> layers);
  /// Whether figures are still to come.
  [[nodiscard]] bool is_working() const;

  /// Null for one that update() has not seen.
  [[nodiscard]] const VolumeMap* find(const Layer& layer, std::size_t index) const;
  /// Adds the outlines and the labels of those on visible layers, and maybe their maps, which last until update().
  void add_to(Sketch& sketch, std::span<const LayerPtr> layers, Background background, bool with_maps) const;

 private:
  std::map<std::pair<std::size_t, std::size_t>, VolumeMap> maps_;  ///< By the layer's id and the place in its list.
};

}  // namespace cloudsieve

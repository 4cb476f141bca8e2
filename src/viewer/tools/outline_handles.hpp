#pragma once

#include <optional>

#include "render/renderer.hpp"
#include "render/volume_maps.hpp"
#include "viewer/app/layer_editor.hpp"

namespace cloudsieve {

using Outline = std::vector<std::array<double, 2>>;

/// Near the layer, and with no more digits than matter for cells of this size.
std::array<double, 2> corner_at(glm::dvec2 place, const Layer& layer, double cell);

/// The handles of a layer's volumes. The one in focus has them on its corners, and between those to add more; each has
/// one in its middle, which moves it and brings it into focus.
class OutlineHandles {
 public:
  /// Returns whether they have the left button. `can_grab` is whether the mouse is free.
  bool update(const LayerEditor& editor, const VolumeMaps& maps, const Renderer& renderer, bool can_grab);
  void draw(const LayerEditor& editor, const VolumeMaps& maps) const;

 private:
  struct Handle {
    enum class Kind : std::uint8_t { corner, edge, middle };

    Kind kind;
    std::size_t volume;
    std::size_t corner;  ///< Of an edge, the one before it.
    glm::dvec3 place;
    ImVec2 spot;
  };

  static std::vector<Handle> handles_of(const LayerEditor& editor, const VolumeMaps& maps);
  void grab(const LayerEditor& editor, Handle handle);
  void drag(const LayerEditor& editor, const Renderer& renderer, const Handle& handle) const;

  std::optional<Handle> hovered_;
  std::optional<Handle> held_;
  Outline grabbed_;  ///< As it was then.
};

}  // namespace cloudsieve

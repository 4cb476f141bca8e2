#pragma once

#include "viewer/tools/outline_handles.hpp"
#include "viewer/tools/tracing.hpp"

namespace cloudsieve {

/// Gives the layer a volume within an outline, or with none of all of it, and brings that into focus. Its base is that
/// of the latest one, and its cells suit the points and its size.
void add_volume(const LayerEditor& editor, Outline outline);

/// Whether the volume tool would now draw a new outline, rather than edit one.
bool draws_volume(const Layer& layer, const Focus& focus);

/// The mouse while Tool::volume is in hand. It draws an outline in plan, and edits one from any side.
class VolumeTool {
 public:
  /// Returns whether it has the left button.
  bool update(const LayerEditor& editor, const VolumeMaps& maps, const Renderer& renderer);
  [[nodiscard]] std::string_view hint() const;

 private:
  void trace(const LayerEditor& editor, bool can_start);

  Tracing tracing_;
  OutlineHandles handles_;
  bool was_drawing_ = false;
};

}  // namespace cloudsieve

#pragma once

#include "document/picked_pairs.hpp"
#include "viewer/app/workspace.hpp"
#include "viewer/tools/layer_handles.hpp"

namespace cloudsieve {

/// Brings the layer that was current when it was taken up onto another: roughly, by handles or by picked pairs, and
/// then closely, by a fit. Flipping between the layers to pick on each does not change which one moves.
class AlignTool {
 public:
  explicit AlignTool(Workspace& workspace) : workspace_(workspace) {}

  /// In every frame. Returns whether the left button is the handles'.
  bool move_handles(bool can_grab);
  void add_pair(const Measurement& points);
  /// The handles and the pairs in the picture, and the plate over it.
  void draw();

 private:
  /// The one that moves, while the tool is in hand.
  [[nodiscard]] LayerPtr layer() const;
  /// Null if there is no other that could be its reference.
  [[nodiscard]] const Layer* onto(Layer& layer) const;
  [[nodiscard]] LayerEditor editor_of(Layer& layer) const;

  void draw_marks(const Layer& layer) const;
  void onto_row(Layer& layer, const Layer& other);
  void pair_rows(Layer& layer);
  void last_row(Layer& layer, const Layer* other);

  Workspace& workspace_;
  bool was_in_hand_ = false;
  std::weak_ptr<Layer> layer_;
  std::optional<std::size_t> onto_;
  LayerHandles handles_;
  PickedPairs pairs_;
};

}  // namespace cloudsieve

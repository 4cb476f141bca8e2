#pragma once

#include "viewer/tools/lasso.hpp"
#include "viewer/tools/navigation.hpp"
#include "viewer/tools/shape_handles.hpp"

namespace cloudsieve {

/// Shares the mouse over the picture among the handles, the tool and the camera, and draws their marks.
class Pointer {
 public:
  /// The renderer's last picture must be of the layers as they are. `is_taken` is whether something else has the
  /// left button.
  void update(const LayerEditor& editor, std::vector<Measurement>& measurements, const Renderer& renderer,
              bool is_taken);
  /// Inspects or measures the point under the mouse, in any renderer's picture.
  void click(const LayerEditor& editor, std::vector<Measurement>& measurements, const Viewport& viewport,
             const Renderer& renderer);
  /// The points so far of a measurement.
  [[nodiscard]] const Measurement& pending() const { return pending_; }
  /// Two points of different layers, once both have been clicked with Tool::align.
  std::optional<Measurement> take_pair() { return std::exchange(pair_, std::nullopt); }
  /// While nothing can be edited, it only moves the camera.
  void look_around(CameraRig& rig, const Renderer& renderer);
  [[nodiscard]] bool is_flying() const { return navigation_.is_flying(); }

 private:
  void draw(const LayerEditor& editor) const;

  Navigation navigation_;
  ShapeHandles handles_;
  Lasso lasso_;
  Measurement pending_;
  std::optional<Measurement> pair_;
  std::optional<glm::dvec3> aimed_;  ///< The point that a measuring click would take.
  Tool last_tool_ = Tool::inspect;
  bool may_be_click_ = false;
  std::optional<InspectedPoint> inspected_before_;  ///< For a click that turns out to be half of a double one.
};

}  // namespace cloudsieve

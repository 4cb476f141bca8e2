#pragma once

#include <glm/mat3x3.hpp>

#include "compute/splatting.hpp"
#include "core/section.hpp"
#include "document/layer.hpp"

namespace cloudsieve {

/// The directions of a section's x, y and z among the layers, as columns.
glm::dmat3 section_axes(Up up);
/// Takes positions as the layer's steps leave them to a section's x, y and z.
Matrix placement_of(const Layer& layer, Up up);

/// What a Renderer draws in place of whole layers, for a camera with no perspective.
struct Slice {
  Section section;
  Up up = Up::z;
  double stretch = 1;  ///< How much the picture is drawn out upwards, about its middle.
  int dot = 3;         ///< Every point's size, in pixels.

  void adjust(Projection& projection) const;
  bool operator==(const Slice&) const = default;
};

/// A layer's kept points that lie in a slice.
class SliceMask {
 public:
  /// Within a Mapping. It does no work while the layer and the section stay as they were.
  MaskView update(const Layer& layer, const Slice& slice);
  /// Round those points, where they are drawn. Waits for the device.
  std::optional<Bounds> bounds(const Layer& layer, const Slice& slice);

 private:
  std::optional<Mask> mask_;
  std::weak_ptr<Pipeline> pipeline_;
  std::uint64_t revision_ = 0;
  std::array<Band, 2> bands_{};
};

}  // namespace cloudsieve

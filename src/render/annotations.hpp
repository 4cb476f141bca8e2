#pragma once

#include <span>

#include "document/measurement.hpp"
#include "document/sketch.hpp"
#include "render/canvas.hpp"

namespace cloudsieve {

struct Annotated {
  std::span<const LayerPtr> layers;
  const Layer* current;  ///< If not null, only its box is labelled.
  const Camera& camera;
  const Look& look;
  std::span<const Measurement> measurements;
  Size size;
  float scale;  ///< Pixels to a unit of text and margins.
  const Sketch* sketch = nullptr;
};

/// Puts the sketch and the measurements on the canvas, and whichever the look has of the legend, the axes, the scale
/// bar and the box's dimensions. It uses the layers' latest numbers, and never waits for newer.
void annotate(Canvas& canvas, const Annotated& picture);

}  // namespace cloudsieve

#pragma once

#include <span>

#include "render/canvas.hpp"
#include "render/measurement.hpp"

namespace cloudsieve {

struct Annotated {
  Pipeline& pipeline;
  const Camera& camera;
  const Look& look;
  std::span<const Measurement> measurements;
  Size size;
  float scale;  ///< Pixels to a unit of text and margins.
};

/// Puts the measurements on the canvas, and whichever the look has of the legend, the axes, the scale bar and the box's
/// dimensions. It uses the pipeline's latest numbers, and never waits for newer.
void annotate(Canvas& canvas, const Annotated& picture);

}  // namespace cloudsieve

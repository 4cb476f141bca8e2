#pragma once

#include "pipeline/pipeline.hpp"
#include "render/canvas.hpp"

namespace cloudsieve {

/// What the colours mean, on a plate with its lower right corner at `corner`: the colour map with its values or the
/// kept classes with their names, and the red of rejected points. Plain rgb needs none.
void draw_legend(Canvas& canvas, Pipeline& pipeline, const Look& look, glm::vec2 corner, float scale);

}  // namespace cloudsieve

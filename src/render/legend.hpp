#pragma once

#include <span>

#include "render/canvas.hpp"

namespace cloudsieve {

/// What the colours mean, on a row of plates with its lower right corner at `corner`. A visible layer has one for its
/// colour map with the values or its kept classes with their names, and the red of rejected points. Tinted layers share
/// one, and plain rgb needs none.
void draw_legend(Canvas& canvas, std::span<const LayerPtr> layers, const Look& look, glm::vec2 corner, float scale);

}  // namespace cloudsieve

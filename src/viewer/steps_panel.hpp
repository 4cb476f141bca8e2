#pragma once

#include "scene/scene.hpp"

namespace cloudsieve {

/// A card for each step, and the menu that adds one. Edits go straight to the scene; one that it refuses is thrown as
/// an Error after the widgets are drawn.
void steps_panel(Scene& scene);

}  // namespace cloudsieve

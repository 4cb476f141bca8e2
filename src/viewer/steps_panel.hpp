#pragma once

#include "viewer/workspace.hpp"

namespace cloudsieve {

/// A card for each step, and the menu that adds one. Edits go straight to the scene.
void steps_panel(Workspace& workspace);

}  // namespace cloudsieve

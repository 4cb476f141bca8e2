#pragma once

#include "viewer/app/workspace.hpp"

namespace cloudsieve {

/// In the window's units.
float panel_width();

/// The panel on the left: the layers, and the current one's numbers, files and steps.
void draw_panel(Workspace& workspace);

}  // namespace cloudsieve

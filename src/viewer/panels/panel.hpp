#pragma once

#include "viewer/app/workspace.hpp"

namespace cloudsieve {

/// In the window's units.
float panel_width();

/// The panel on the left: the numbers, the clouds and the steps.
void draw_panel(Workspace& workspace);

}  // namespace cloudsieve

#pragma once

#include "viewer/app/workspace.hpp"

namespace cloudsieve {

/// In the window's units; 0 while it is closed.
float look_panel_width(const Workspace& workspace);

/// The panel on the right.
void draw_look_panel(Workspace& workspace);

/// A list of what the points can be coloured by, as wide as there is room.
void colour_choice(Workspace& workspace);

}  // namespace cloudsieve

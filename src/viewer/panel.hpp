#pragma once

#include "viewer/workspace.hpp"

namespace cloudsieve {

/// In the window's units.
float panel_width();

/// The panel on the left: the numbers, the steps and the look.
void draw_panel(Workspace& workspace);

/// What floats over the picture: the view buttons and the notice.
void draw_overlay(Workspace& workspace);

}  // namespace cloudsieve

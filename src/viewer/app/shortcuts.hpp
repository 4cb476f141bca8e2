#pragma once

#include "viewer/app/workspace.hpp"

namespace cloudsieve {

void handle_shortcuts(Workspace& workspace);

/// What the mouse and the keys do, in two columns.
void draw_shortcut_sheet();

}  // namespace cloudsieve

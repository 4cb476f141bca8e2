#pragma once

// The strips along the window's top and bottom. Lengths are in the window's units.

#include "viewer/app/workspace.hpp"

namespace cloudsieve {

float toolbar_height();
float status_bar_height();
/// 0 unless there are frames to play.
float playback_bar_height(const Workspace& workspace);

void draw_toolbar(Workspace& workspace);
void draw_bottom_bars(Workspace& workspace);

/// A row for each recent file. Returns whether one was chosen, and so is being opened.
bool recent_rows(Workspace& workspace, std::size_t most);

}  // namespace cloudsieve

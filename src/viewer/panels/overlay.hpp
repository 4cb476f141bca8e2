#pragma once

#include "viewer/app/workspace.hpp"

namespace cloudsieve {

/// What floats over the picture: the view buttons, what was picked and measured, progress, and the notice.
void draw_overlay(Workspace& workspace);
/// In its place, while the foreground work runs.
void draw_foreground(Workspace& workspace);

}  // namespace cloudsieve

#pragma once

#include "viewer/app/workspace.hpp"

namespace cloudsieve {

/// Over the picture while Tool::volume is in hand: the base, the cells and the figures of the volume in focus.
void draw_volume_plate(Workspace& workspace);

}  // namespace cloudsieve

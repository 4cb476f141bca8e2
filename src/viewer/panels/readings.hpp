#pragma once

#include "viewer/app/workspace.hpp"

namespace cloudsieve {

/// A plate in the picture's corner with the measurements and the fields of the point that was clicked.
void draw_readings(Workspace& workspace);

}  // namespace cloudsieve

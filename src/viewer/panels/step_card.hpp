#pragma once

#include "viewer/app/workspace.hpp"

namespace cloudsieve {

/// Draws one step's card, and makes the user's edit to `steps`. A bad typed value becomes the workspace's notice.
void step_card(Workspace& workspace, std::size_t index, std::vector<Step>& steps);

}  // namespace cloudsieve

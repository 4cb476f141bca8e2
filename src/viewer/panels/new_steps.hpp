#pragma once

#include "viewer/app/workspace.hpp"

namespace cloudsieve {

/// Adds a step of this kind, with an argument that shows what it does to this cloud.
void add_new_step(Workspace& workspace, std::string_view name);

/// The contents of the popup that offers a threshold on each field, and every other step.
void new_step_menu(Workspace& workspace);

}  // namespace cloudsieve

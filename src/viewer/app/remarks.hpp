#pragma once

#include "viewer/app/workspace.hpp"

namespace cloudsieve {

/// What there is to say about layers that have just been opened, with offers to mend it. It has no text if all is
/// well.
Notice remarks_on(const Layers& opened, Workspace& workspace);

}  // namespace cloudsieve

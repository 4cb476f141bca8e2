#pragma once

#include "viewer/app/workspace.hpp"

namespace cloudsieve {

/// What there is to say about layers that have just been opened, with offers to mend it. It has no text if all is well.
Notice remarks_on(const Layers& opened, Workspace& workspace);

/// After an opening has failed: an offer to name the columns, if that may be what it lacked.
std::vector<Notice::Offer> ways_past_failure(Workspace& workspace);

/// Shows the layer's first rows, and reads it again under the names that the user gives its columns.
void ask_for_columns(const Layer& layer, Workspace& workspace);

}  // namespace cloudsieve

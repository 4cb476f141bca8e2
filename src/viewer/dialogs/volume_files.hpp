#pragma once

// What the save dialog writes of the current layer's volumes, whose figures must have come.

#include "pipeline/saving.hpp"
#include "viewer/app/workspace.hpp"

namespace cloudsieve {

/// The height above the base of the one in focus, as a GeoTIFF.
SaveJob prepare_difference(const Workspace& workspace, const std::filesystem::path& path, bool force);
/// A row for each.
SaveJob prepare_volume_table(const Workspace& workspace, const std::filesystem::path& path, bool force);

}  // namespace cloudsieve

#pragma once

// Commands for a POSIX shell that do what the window does. Each throws an Error if its numbers would differ.

#include <filesystem>
#include <span>
#include <string>

#include "core/raster.hpp"
#include "document/layer.hpp"
#include "viewer/app/notice.hpp"

namespace cloudsieve {

/// A layer's frames are all written, into the folder that `output` names without its ending, and the boxes of their
/// clusters to `boxes`.
std::string filter_command(const Layer& layer, const std::filesystem::path& output, const std::filesystem::path& boxes);
/// `last_steps` follow the layer's own.
std::string raster_command(const Layer& layer, const RasterSpec& spec, std::span<const Step> last_steps,
                           const std::filesystem::path& output);
std::string volume_command(std::span<const LayerPtr> layers, const Layer& layer, const MarkedVolume& marked);

/// Puts it on the clipboard, and returns the notice that says so.
Notice copy_command(const std::string& command);

}  // namespace cloudsieve

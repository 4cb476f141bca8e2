#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/file_sink.hpp"
#include "pipeline/raster_sink.hpp"

namespace cloudsieve {

/// Which points to save of a cloud that is open as a subset.
enum class Saved : std::uint8_t { all, shown };

struct SaveResult {
  std::uint64_t kept = 0;  ///< Or a raster's cells, or boxes.
  std::vector<std::string> warnings;
};

/// Needs neither the pipeline nor its device, so any thread may run it. After an Error or Cancelled, the path is as it
/// was.
using SaveJob = std::function<SaveResult(const Progress&)>;

/// Why the steps cannot be taken to every point of the files that the pipeline shows a subset of. Nothing if they can,
/// or if it shows all.
std::optional<std::string> obstacle_to_saving_all(Pipeline& pipeline);

/// The work of saving the kept points of the parts that are not hidden. Where the pipeline shows a subset, that work
/// reads the files again and takes every point through the steps. Throws for a bad path, or with the obstacle.
SaveJob prepare_save(Pipeline& pipeline, const Output& output, Saved saved = Saved::all);
/// The same for their raster.
SaveJob prepare_raster(Pipeline& pipeline, const RasterSpec& spec, const RasterOutput& output,
                       Saved saved = Saved::all);
/// And for the boxes of their clusters, which are of the points shown.
SaveJob prepare_boxes(Pipeline& pipeline, const std::filesystem::path& path, bool force);

}  // namespace cloudsieve

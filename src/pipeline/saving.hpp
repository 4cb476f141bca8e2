#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/file_sink.hpp"
#include "pipeline/raster_sink.hpp"

namespace cloudsieve {

/// For a cloud that is open as a subset: the steps to take all of its files' points through, with no reference that is
/// lent. Without them, the points shown are saved.
using StepsForAll = std::optional<std::vector<Step>>;

struct SaveResult {
  std::uint64_t kept = 0;  ///< Or a raster's cells, or boxes.
  std::vector<std::string> warnings;

  /// Takes in that of one file among many.
  void add(const SaveResult& one);
};

/// Needs neither the pipeline nor its device, so any thread may run it. After an Error or Cancelled, the path is as it
/// was.
using SaveJob = std::function<SaveResult(const Progress&)>;

/// For a Runner. With no mode named, the CPU finishes what the pipeline leaves no room for on the GPU.
std::optional<Backend> backend_beside(Pipeline& pipeline);

/// The work of saving the kept points of the parts that are not hidden. With steps for all of a
/// subset, that work reads the files again. Throws for a bad path.
SaveJob prepare_save(Pipeline& pipeline, const Output& output, const StepsForAll& for_all = {});
/// The same for their raster.
SaveJob prepare_raster(Pipeline& pipeline, const RasterSpec& spec, const RasterOutput& output,
                       const StepsForAll& for_all = {});
/// And for the boxes of their clusters, which are of the points shown.
SaveJob prepare_boxes(Pipeline& pipeline, const std::filesystem::path& path, bool force);

}  // namespace cloudsieve

#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/sink.hpp"

namespace cloudsieve {

struct Survey;
namespace tiling {
class Passes;
}

/// Files to read as one cloud, as read_source() takes them.
struct Files {
  std::vector<std::string> names;
  ReadOptions read;                   ///< Its progress is not used.
  std::vector<std::size_t> left_out;  ///< Places among the names, of files that have a say only in the fields.
};

inline constexpr std::string_view finished_on_cpu = "the work does not fit the GPU's free memory, so the CPU did it";

using Sinks = std::vector<Sink*>;

struct RunnerOptions {
  std::optional<Backend> backend;  ///< None is `auto`, under which the CPU finishes what the GPU has no room for.
  std::vector<Step> steps;
  std::size_t slice_points = 0;            ///< As SliceReader::each() takes it.
  std::shared_ptr<References> references;  ///< Needed only if the steps name one that is lent.
  std::size_t tile_points = 0;             ///< If not 0, it works in tiles of about so many even where all would fit.
};

/// Takes inputs through the steps to sinks. One file goes in slices where no step reaches beyond the point itself.
/// Otherwise the input is taken whole if it fits in memory, and if not in slices, after passes in tiles for the steps
/// that need them. Several threads may run at once, and take turns at the device.
///
/// A run returns the warnings of reading, the steps and the sinks. After an Error or Cancelled, no file has changed.
class Runner {
 public:
  explicit Runner(RunnerOptions options);

  std::vector<std::string> run(const Files& files, const Sinks& sinks, const Progress& progress = {});

  // For files that are one cloud, but each go to sinks of their own.
  /// Their rounds have yet to be run. Those of Runners in other processes may do some, if all have one `shared` folder.
  std::shared_ptr<tiling::Passes> plan_passes(const Files& files, const std::filesystem::path& shared = {},
                                              const Progress& progress = {});
  void run_task(const tiling::Passes& passes, std::size_t round, std::size_t task, const Progress& progress = {});
  void run_rounds(const tiling::Passes& passes, const Progress& progress = {});
  /// After those: one of the files, whose points fare as they would among all.
  std::vector<std::string> run(const tiling::Passes& passes, std::size_t file, const Sinks& sinks,
                               const Progress& progress = {});

 private:
  class Run;

  [[nodiscard]] Files for_reading(Files files, const Sinks& sinks) const;
  std::optional<std::vector<std::string>> run_in_parts(Run& run, const Files& files, const Survey& survey,
                                                       const Progress& progress);
  void notice(std::string_view warning);

  RunnerOptions options_;
  Engine engine_;
  std::mutex mutex_;                  ///< For the engine and the notices.
  std::vector<std::string> notices_;  ///< Warnings for every run.
};

}  // namespace cloudsieve

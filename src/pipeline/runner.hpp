#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/sink.hpp"

namespace cloudsieve {

/// Files to read as one cloud, as read_source() takes them.
struct Files {
  std::vector<std::string> names;
  ReadOptions read;  ///< Its progress is not used.
};

/// Every point of the files that a cloud is a subset of, as slices_of_source() takes them.
struct SubsetSource {
  Table model;
  std::vector<std::size_t> left_out;
};

inline constexpr std::string_view finished_on_cpu = "the work does not fit the GPU's free memory, so the CPU did it";

using Sinks = std::vector<Sink*>;

struct RunnerOptions {
  std::optional<Backend> backend;  ///< None is `auto`, under which the CPU finishes what the GPU has no room for.
  std::vector<Step> steps;
  std::size_t slice_points = 0;            ///< As SliceReader::each() takes it.
  std::shared_ptr<References> references;  ///< Needed only if the steps name one that is lent.
};

/// Takes inputs through the steps to sinks: in slices where no step reaches beyond the point itself, and the input and
/// every sink allow it; otherwise whole. Several threads may run at once, and take turns at the device.
///
/// A run returns the warnings of reading, the steps and the sinks. After an Error or Cancelled, no file has changed.
class Runner {
 public:
  explicit Runner(RunnerOptions options);

  std::vector<std::string> run(const Files& files, const Sinks& sinks, const Progress& progress = {});
  /// It has no whole to fall back on, and throws where it would need one.
  std::vector<std::string> run(const SubsetSource& source, const Sinks& sinks, const Progress& progress = {});

 private:
  class Run;

  [[nodiscard]] bool steps_allow_slices() const;

  RunnerOptions options_;
  Engine engine_;
  std::mutex mutex_;                  ///< For the engine.
  std::vector<std::string> notices_;  ///< Warnings for every run.
};

}  // namespace cloudsieve

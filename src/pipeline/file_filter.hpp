#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "pipeline/export.hpp"

namespace cloudsieve {

struct FileFilterOptions {
  std::optional<Backend> backend;
  std::vector<Step> steps;
  std::vector<std::string> columns;  ///< Names for the columns of a file that has none.
  WriteOptions write;
  SnapshotOptions snapshot;
};

/// Takes files through the steps, in slices where the steps and the formats allow it. Several threads may read and
/// write at once; they take turns at the device.
class FileFilter {
 public:
  explicit FileFilter(FileFilterOptions options)
      : options_(std::move(options)), engine_(options_.backend, Graphics::none) {}

  /// Is shown the pipeline of each slice in turn.
  using Witness = std::function<void(Pipeline&)>;
  /// Returns the warnings of reading and of writing.
  std::vector<std::string> run(const std::vector<std::string>& inputs, const std::filesystem::path& output,
                               const Witness& witness, const Progress& progress = {});

 private:
  Snapshot sieve(Source source, const Witness& witness);

  FileFilterOptions options_;
  Engine engine_;
  std::mutex mutex_;
};

}  // namespace cloudsieve

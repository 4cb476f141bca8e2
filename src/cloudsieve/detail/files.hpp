#pragma once

// What files.hpp and frames.hpp share. Their callers translate the errors.

#include "cloudsieve/files.hpp"
#include "pipeline/runner.hpp"

namespace cloudsieve::v1::detail {

/// With each folder's clouds in its place.
Files files_of(const std::vector<std::filesystem::path>& paths, const ReadOptions& options);

Cloud cloud_of(const Files& files, Source source, Backend backend);

RunnerOptions runner_options(const std::vector<Step>& steps, Backend backend);

/// `run` takes points to the sinks that it is given, and returns the warnings.
FilterReport filter_to(const std::filesystem::path& output, const WriteOptions& options,
                       const std::function<std::vector<std::string>(const Sinks&)>& run);

FilterReport filter_files(const Files& files, const std::vector<Step>& steps, const std::filesystem::path& output,
                          const WriteOptions& options, Backend backend);

}  // namespace cloudsieve::v1::detail

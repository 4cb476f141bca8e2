#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "core/table.hpp"

namespace cloudsieve {

struct ReadOptions {
  std::vector<std::string> columns;  ///< Names for the columns of a file that has none.
  Progress progress;
};

/// Reads one file, or several as one cloud. Throws an Error that names the file and the cause.
Table read_cloud(std::span<const std::filesystem::path> files, const ReadOptions& options = {});

/// Whether the ending of the name is that of a format that is read.
bool has_cloud_ending(const std::filesystem::path& file);

}  // namespace cloudsieve

#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cloudsieve/cloud.hpp"

namespace cloudsieve::v1 {

struct ReadOptions {
  Backend backend = Backend::automatic;
  std::vector<std::string> columns{};  ///< Names for the columns of a file that has none.
};

/// "sample" and "sample:N" are the built-in sample.
Cloud read(const std::filesystem::path& file, const ReadOptions& options = {});
/// Several files as one cloud.
Cloud read_all(const std::vector<std::filesystem::path>& files, const ReadOptions& options = {});

/// Writes the kept points, whole or not at all, in the format that the name's ending gives. Only `force` replaces a
/// file. Returns warnings of what the format could not hold.
std::vector<std::string> write(const Cloud& cloud, const std::filesystem::path& file, bool force = false);

struct Filtered {
  std::size_t points = 0;
  std::size_t kept = 0;
  std::vector<std::string> warnings{};
};

/// Reads, runs the steps and writes, as `cloudsieve filter` does: in bounded memory where steps and formats allow it.
Filtered filter(const std::filesystem::path& input, const std::vector<Step>& steps, const std::filesystem::path& output,
                bool force = false, const ReadOptions& options = {});

}  // namespace cloudsieve::v1

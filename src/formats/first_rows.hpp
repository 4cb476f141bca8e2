#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace cloudsieve {

/// The start of a file whose columns can be named, for a user to look at and name them.
struct FirstRows {
  static constexpr std::size_t most = 8;

  std::vector<std::vector<std::string>> rows;  ///< Each has a cell for each name.
  /// What was given, or else what the header says or the values suggest. Fit for ReadOptions::columns.
  std::vector<std::string> names;
  std::string doubt;  ///< Why the user should look at them; empty where the evidence is clear.
};

/// Nothing for a file whose format names its fields, or that has no rows. It works on text that read_cloud refuses for
/// want of names, and reads only the start of a large file, unless that is gzip.
std::optional<FirstRows> first_rows(const std::filesystem::path& file, const std::vector<std::string>& columns = {});

}  // namespace cloudsieve

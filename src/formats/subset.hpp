#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/read.hpp"

namespace cloudsieve {

/// How many points with these fields there is room for.
using Capacity = std::function<std::uint64_t(std::span<const Field>)>;

/// Which points of its files a table has, where it does not have all. A file is cut into as many equal runs as it gives
/// points, and gives one from each, from no regular place, so that a scanner's pattern does not show.
struct Subset {
  struct File {
    std::filesystem::path path;
    std::filesystem::file_time_type written;
    std::uint64_t points = 0;
    std::uint64_t taken = 0;
    std::optional<ColourFields> colour;

    /// The place in this file of the point that it gives as number `point`.
    [[nodiscard]] std::uint64_t place_of(std::uint64_t point) const;
  };
  std::vector<File> files;
  std::vector<std::string> columns;  ///< As ReadOptions had them.

  [[nodiscard]] std::uint64_t source_points() const;
  /// The index that a point of the table would have had if all had been read.
  [[nodiscard]] std::uint64_t source_index(std::uint64_t point) const;
};

/// Null for a table that has every point. It lives as long as the table or a copy of it.
const Subset* subset_of(const Table& table);

/// As read_cloud, but files with more points than `capacity` give an even subset of that many, with a warning. Files
/// that can be read in slices are never held whole.
Table read_within(std::span<const std::filesystem::path> files, const ReadOptions& options, const Capacity& capacity);

}  // namespace cloudsieve

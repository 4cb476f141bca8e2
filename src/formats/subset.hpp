#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/read.hpp"

namespace cloudsieve {

/// How many points with these fields there is room for.
using Capacity = std::function<std::uint64_t(std::span<const Field>)>;

class Atlas;

/// Which points of its files a table has, where it does not have all.
struct Subset {
  /// Consecutive points, cut into as many equal parts as are taken. Each part gives one, from no regular place, so that
  /// a scanner's pattern does not show.
  struct Run {
    std::uint64_t first = 0;
    std::uint64_t points = 0;
    std::uint64_t taken = 0;
    std::uint64_t taken_before = 0;  ///< From the file's earlier runs.

    /// The place in the file of the point that it gives as number `point`.
    [[nodiscard]] std::uint64_t place_of(std::uint64_t point) const;
    bool operator==(const Run&) const = default;
  };
  struct File {
    std::filesystem::path path;
    std::filesystem::file_time_type written;
    std::uint64_t points = 0;
    std::uint64_t taken = 0;
    std::vector<Run> runs;  ///< With none, all of it is one.

    void add_run(std::uint64_t first, std::uint64_t count, std::uint64_t given);
    [[nodiscard]] std::uint64_t place_of(std::uint64_t point) const;
  };
  std::vector<File> files;
  std::vector<std::string> columns;  ///< As ReadOptions had them.
  std::shared_ptr<Atlas> atlas;      ///< If set, it can give other points, for another view.

  [[nodiscard]] std::uint64_t source_points() const;
  /// The index that a point of the table would have had if all had been read.
  [[nodiscard]] std::uint64_t source_index(std::uint64_t point) const;
};

/// When a file was last written, or nothing in particular for an address or a file that has gone.
std::filesystem::file_time_type time_written(const std::filesystem::path& file);
void require_unchanged(const std::filesystem::path& file, std::filesystem::file_time_type written);

/// Null for a table that has every point. It lives as long as the table or a copy of it.
const Subset* subset_of(const Table& table);

/// As read_cloud, but files with more points than `capacity` give an even subset of that many, with a warning. Files
/// that can be read in slices are never held whole.
Table read_within(std::span<const std::filesystem::path> files, const ReadOptions& options, const Capacity& capacity);

}  // namespace cloudsieve

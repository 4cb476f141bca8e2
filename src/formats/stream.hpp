#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "formats/read.hpp"
#include "formats/write.hpp"

namespace cloudsieve {

struct StreamOptions {
  ReadOptions read;              ///< Its progress covers the whole job.
  WriteOptions write;            ///< Its progress is not used.
  std::size_t slice_points = 0;  ///< 0 chooses enough to keep the cores busy, in at most 256 MB.
};

struct StreamResult {
  std::uint64_t points = 0;
  std::uint64_t kept = 0;
  std::vector<std::string> warnings;  ///< Of reading and of writing.
};

/// Whether stream_cloud takes this pair. It reads only the input's header, and throws if that is bad.
bool can_stream(const std::filesystem::path& input, const std::filesystem::path& output, const StreamOptions& options);

/// As read_cloud and then write_cloud, in bounded memory. `filter` gets consecutive slices of the input (one, empty, if
/// it has no points), and says which points of each to keep. It may change, replace and append columns, but must leave
/// every slice with the same fields.
StreamResult stream_cloud(const std::filesystem::path& input, const std::filesystem::path& output,
                          const StreamOptions& options, const std::function<Selection(Table&)>& filter);

/// As stream_cloud, for every point of the files that a subset came from, less the files whose numbers are `left_out`.
/// `model` is the subset's table with no points, and each slice takes its fields. A file that cannot be read in slices
/// is held whole, and so are the kept points where the grid of a LAS output must be fitted to them.
StreamResult stream_source(const Table& model, const std::vector<std::size_t>& left_out,
                           const std::filesystem::path& output, const StreamOptions& options,
                           const std::function<Selection(Table&)>& filter);

}  // namespace cloudsieve

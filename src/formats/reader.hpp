#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/box_algebra.hpp"
#include "core/progress.hpp"
#include "core/table.hpp"
#include "formats/coprocessor.hpp"
#include "formats/indexed_run.hpp"
#include "formats/input_file.hpp"
#include "formats/origin.hpp"
#include "formats/read.hpp"
#include "formats/runs.hpp"
#include "formats/subset.hpp"

namespace cloudsieve::formats {

/// A file whose header has been read. Errors and warnings leave out the file's name, which the caller adds.
struct Reader {
  Origin origin;
  CoordinateSystem crs;
  std::vector<std::string> warnings;
  bool sliced = false;     ///< Whether any run of points can be read alone. If not, `read` gets 0 and `size`.
  std::uint64_t size = 0;  ///< Points; 0 where only reading them tells.
  /// The fields come in the file's order and spelling. The table's `origin`, if set, replaces Origin::details.
  std::function<Table(std::uint64_t first, std::uint64_t count, const Progress&)> read;
  /// Whether `read` takes any run, and quickly, though unless `sliced` their fields may differ.
  bool seekable = false;
  bool takes_columns = false;  ///< Whether OpenRequest::columns applies to this file.
  /// Points from all over a file that is not seekable, if it can give them in a moment.
  std::function<Table(const PreviewBudget&)> preview;

  /// Of a sliced file, in order. If it is not set, any run is as quick to read as another.
  std::function<std::vector<IndexedRun>()> runs;
  Bounds stated_box = all_space;  ///< It may be wrong.
  /// Set where a region has left points out: those of the file that `size` and `read` count.
  std::optional<Subset::File> touched;
};

enum class Purpose : std::uint8_t {
  reading,
  preview,  ///< A file that would be slow to open is refused.
};

/// `columns` names the fields of a file that does not.
struct OpenRequest {
  InputFile file;
  std::string lower_case_name;
  std::vector<std::string> columns;
  Purpose purpose = Purpose::reading;
  const Coprocessor* coprocessor = nullptr;
  NeededFields needed_fields;

  // For a recording, whose `file` is only the first of its files.
  std::vector<std::filesystem::path> paths;
  FrameChoice choice;
  bool takes_any_topic = false;
  Progress progress;

  std::optional<Bounds> region;
};

/// Refuses more points or fields than the limits allow.
void check_limits(std::uint64_t points, std::size_t fields);

std::size_t bytes_per_point(std::span<const Field> fields);

/// Refuses points that take more bytes than the machine's memory and swap.
void require_memory(std::uint64_t points, std::uint64_t bytes);

/// A table of zeros, unless it is past the limits or larger than the machine's memory.
Table make_table(std::span<const Field> fields, std::uint64_t size);

/// parallel_for that reports each finished job.
void parallel_jobs(std::size_t count, const Progress& progress, const std::function<void(std::size_t)>& job);

/// A file's text in quotes, shortened and escaped, so that it is fit for a message.
std::string excerpt(std::string_view text);

}  // namespace cloudsieve::formats

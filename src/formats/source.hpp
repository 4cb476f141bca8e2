#pragma once

#include <any>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "core/table.hpp"
#include "formats/input_file.hpp"
#include "formats/runs.hpp"

namespace cloudsieve {
struct Subset;
}

namespace cloudsieve::io {

enum class Format : std::uint8_t { none, las, ply, pcd, e57, text, raw_floats, npy };

struct CoordinateSystem {
  std::string name;  ///< Empty where the file does not say.
  std::string wkt;
  unsigned epsg = 0;  ///< The horizontal system's code, or 0.
  bool degrees = false;
};

struct Spelling {
  std::string column;
  std::string in_file;
};

/// What Table::origin holds: all that a file said besides its points.
struct Origin {
  Format format = Format::none;
  CoordinateSystem crs;
  std::vector<Spelling> spellings;    ///< Every field, in the file's order.
  std::vector<std::string> left_out;  ///< Parts of the file that no writer keeps: `12 "face" elements`.
  std::any details;                   ///< The format's own, for its writer.
  bool merged = false;                ///< Whether the table has the points of other files too.
  std::shared_ptr<const Subset> subset;
};

/// An empty Origin for a table that no file made.
const Origin& origin_of(const Table& table);

/// A file whose header has been read. Errors and warnings leave out the file's name, which the caller adds.
struct Source {
  Origin origin;
  std::vector<std::string> warnings;
  bool sliced = false;     ///< Whether any run of points can be read alone. If not, `read` gets 0 and `size`.
  std::uint64_t size = 0;  ///< Points; 0 where only reading them tells.
  /// The fields come in the file's order and spelling. The table's `origin`, if set, replaces Origin::details.
  std::function<Table(std::uint64_t first, std::uint64_t count, const Progress&)> read;
  bool seekable =
      false;  ///< Whether `read` takes any run, and quickly, though unless `sliced` their fields may differ.
  /// Points from all over a file that is not seekable, if it can give them in a moment.
  std::function<Table(const PreviewBudget&)> preview;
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
};

Source open_las(const OpenRequest& request);
Source open_ply(const OpenRequest& request);
Source open_pcd(const OpenRequest& request);
Source open_e57(const OpenRequest& request);
Source open_text(const OpenRequest& request);
Source open_raw_floats(const OpenRequest& request);
Source open_npy(const OpenRequest& request);

/// Refuses more points or fields than the limits allow.
void check_limits(std::uint64_t points, std::size_t fields);

std::size_t bytes_per_point(std::span<const Field> fields);

/// Refuses points that take more bytes than the machine's memory and swap.
void require_memory(std::uint64_t points, std::uint64_t bytes);

/// A table of zeros, unless it is past the limits or larger than the machine's memory.
Table make_table(std::span<const Field> fields, std::uint64_t size);

/// The part of a job from `from` to `to`.
Progress part_of(const Progress& progress, double from, double to);

/// parallel_for that reports each finished job.
void parallel_jobs(std::size_t count, const Progress& progress, const std::function<void(std::size_t)>& job);

/// A file's text in quotes, shortened and escaped, so that it is fit for a message.
std::string excerpt(std::string_view text);

}  // namespace cloudsieve::io

#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "formats/output_file.hpp"
#include "formats/records.hpp"
#include "formats/write.hpp"

namespace cloudsieve::formats {

inline bool is_kept(const Selection& kept, std::size_t point) { return (kept[point / 8] >> (point % 8) & 1) != 0; }

/// What a writer plans from. The table and the selection last only until its first rows are appended.
struct WriteRequest {
  const Format& format;
  const std::filesystem::path& path;
  const Table& table;
  const Selection& kept;
  OutputFile& file;
  std::vector<std::string>& warnings;  ///< Without the file's name, like errors.
  const WriteOptions& options;
  std::span<const std::size_t> order;  ///< The columns, where the user has named them.
  bool is_slice = false;               ///< Whether other tables with the same fields may follow.

  /// Whether the table was read from the format that is written, so that its Origin::details are the writer's own.
  [[nodiscard]] bool is_rewrite() const { return origin_of(table).format == &format; }
};

class Writer {
 public:
  virtual ~Writer() = default;
  virtual void append(const Table& table, Rows rows) = 0;
  /// If that is long work, it tells `progress` 1 now and then, so that it can be cancelled.
  virtual void finish(const Progress& progress) = 0;
};

/// The header of an NPY file of `count` uint32, as long for any count.
std::string npy_index_header(std::uint64_t count);

/// Makes blocks 0 to count - 1 on all cores, and appends them in order.
void write_blocks(OutputFile& file, std::size_t count, const std::function<std::string(std::size_t)>& make);

/// A header and then records of one size.
struct RecordFormat {
  std::vector<Transfer> transfers;
  std::size_t size = 0;
  /// For so many points. It is written again at the end, so its length must not depend on them.
  std::function<std::string(std::uint64_t)> header;
  /// If set, has the last word on each block of records.
  std::function<void(Rows, char* records)> amend;

  /// Puts the transfers' slots one after another.
  void lay_out();
};

std::unique_ptr<Writer> record_writer(const WriteRequest& request, RecordFormat format);

/// Refuses a file that could not be read again.
void check_readable(std::size_t fields, std::string_view header);

/// The bytes of one channel of a table's colour, in a field of the usual name.
Transfer byte_channel(const Table& table, std::size_t channel);

/// Warns that the format has no place for the columns that `transfers` do not fill.
void warn_of_left_out(const WriteRequest& request, std::span<const Transfer> transfers, std::string_view remedy);

/// As many spaces as `count` is shorter than the longest count.
std::string count_padding(std::uint64_t count);

/// Every column, unscaled. Back into the format that it came from, each has its old name and, unless the user gives
/// another, its old place.
std::vector<Transfer> plain_transfers(const WriteRequest& request);

/// Puts the colour in "red", "green" and "blue" as 8 bits, which is all that most programs understand in PLY and PCD.
/// Deeper values stay beside them, as "red_raw" and so on.
void use_byte_colour(const WriteRequest& request, std::vector<Transfer>& transfers);

/// Gives a normal's three fields the names that a format's programs look for.
void rename_normals(std::vector<Transfer>& transfers, const std::array<const char*, 3>& names);

/// Makes each name one short word that is unique and not `reserved`, and warns of those that changed. Names from
/// another format also lose their punctuation and differ in more than case, as PDAL demands.
void make_header_words(const WriteRequest& request, std::vector<Transfer>& transfers,
                       const std::function<bool(const std::string&)>& reserved);

/// The longest start of `text` within `bytes` that does not split a UTF-8 character.
std::string shortened(std::string_view text, std::size_t bytes);

}  // namespace cloudsieve::formats

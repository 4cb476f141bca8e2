#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/reader.hpp"
#include "formats/text/lines.hpp"

// Points as lines of numbers, parsed on all cores: text files, and the ASCII forms of PLY and PCD.
namespace cloudsieve::formats {

enum class DecimalMark : std::uint8_t { point, comma, either };

std::optional<double> parse_number(std::string_view cell, DecimalMark mark);

/// An empty cell, or one such as "NA", which reads as NaN.
bool is_missing(std::string_view cell);

enum class CellKind : std::uint8_t {
  number,   ///< Goes to the next field.
  skipped,  ///< May hold anything, and be left off the line's end.
  empty,    ///< Must hold nothing.
  list      ///< A count and that many cells, all skipped.
};

struct RowFormat {
  char separator = 0;  ///< As for Cells.
  DecimalMark mark = DecimalMark::either;
  std::vector<CellKind> cells;
  std::size_t required = SIZE_MAX;  ///< A row may end after so many cells, and the others are then missing.
  bool open_ended = false;          ///< Whether a row may have more cells, which are skipped.
  bool quoted_breaks = false;       ///< Whether a cell in quotes may hold line breaks.
  bool count_lines = false;         ///< Whether a line with one whole number counts the rows that follow.
  std::string header;               ///< A line to pass over, as it repeats in files that were joined.
};

/// Whether a line has nothing but blanks and separators, or is a comment.
bool is_void(std::string_view line);

/// The number on a line that has one whole number and nothing else.
std::optional<std::uint64_t> count_on(std::string_view line);

/// The rows from a place in a file to its end.
class TextRows {
 public:
  /// Counts them. With `bytes`, they stop at the first line end after so many.
  TextRows(InputFile file, const LinePlace& start, RowFormat format, const Progress& progress,
           std::optional<std::uint64_t> bytes = std::nullopt);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// The sum of the count lines.
  [[nodiscard]] std::uint64_t promised() const { return promised_; }

  /// Parses `count` rows, from the row `first` on. Where float32 would move a position by half a millimetre or more,
  /// the positions become float64, with a warning.
  [[nodiscard]] Table read(std::vector<Field> fields, std::uint64_t first, std::uint64_t count,
                           const Progress& progress) const;

 private:
  struct Block {
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    std::uint64_t first_line = 0;
    std::uint64_t first_row = 0;
    std::uint64_t lines = 0;
    std::uint64_t rows = 0;
    std::uint64_t promised = 0;
  };

  /// Visits each row, with the number of lines that it takes. Returns where the last ends, which may be past the block.
  template <class Visit>
  std::uint64_t each_line(const Block& block, Visit visit) const;
  [[nodiscard]] Block counted(std::uint64_t offset, std::uint64_t bytes) const;
  [[nodiscard]] bool is_row(std::string_view line) const;

  InputFile file_;
  char line_end_;
  RowFormat format_;
  std::vector<Block> blocks_;
  std::uint64_t size_ = 0;
  std::uint64_t promised_ = 0;
};

/// Runs of the rows between `start` and the byte `end`.
Table preview_rows(const InputFile& file, const LinePlace& start, std::uint64_t end, const RowFormat& format,
                   const std::vector<Field>& fields, const PreviewBudget& budget);

}  // namespace cloudsieve::formats

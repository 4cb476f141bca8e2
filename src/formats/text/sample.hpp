#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/text/rows.hpp"

// The rows decide the separator: it is the one that gives most lines the same number of cells, three of them numbers.
namespace cloudsieve::formats {

inline constexpr std::array<char, 5> separators{';', '|', ',', '\t', 0};

using Row = std::vector<std::string_view>;

struct Line {
  std::string_view text;
  LinePlace place;
};

/// The first rows under one separator.
struct Sample {
  char separator = 0;
  std::size_t first_line = 0;  ///< An index into the lines.
  std::vector<Row> rows;       ///< All of one width.
  std::vector<Row> others;     ///< Those among them that have another.
};

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

inline bool is_number(std::string_view cell) { return parse_number(cell, DecimalMark::either).has_value(); }

/// A label, a date or a time. "1,234.5" and "12 m" are not: they are spoiled numbers, which must be errors.
bool is_words(std::string_view cell);

Sample best_sample(std::span<const Line> lines);

/// Whether `count` names cover every cell that has a value.
bool covers(std::size_t count, const Sample& sample);

/// The least and the greatest number of cells in rows that differ only in how long their tails are. One odd row is
/// damage. So are rows whose decimal marks stand in other columns, since a cell of theirs was lost or split.
std::optional<std::pair<std::size_t, std::size_t>> ragged_widths(const Sample& sample);

}  // namespace cloudsieve::formats

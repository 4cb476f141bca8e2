#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/text/rows.hpp"

namespace cloudsieve::formats {

/// How a text file is laid out, as far as its first lines show.
struct TextLayout {
  RowFormat format;
  LinePlace start;                        ///< Of the first row.
  std::vector<std::string> names;         ///< One for each cell that is a number; none where nothing names them.
  std::optional<std::uint64_t> promised;  ///< By a count line before the first row.
  std::vector<std::string> warnings;
  std::vector<std::string> doubts;  ///< Warnings that naming the columns would settle.
};

/// As the last of the columns' names, it skips any more.
inline constexpr std::string_view rest_of_row = "...";

/// `columns`, if not empty, names the cells; "_" skips one.
TextLayout find_layout(const InputFile& file, const std::vector<std::string>& columns);

/// The first rows of the commonest length, whether or not the file has a layout.
std::vector<std::vector<std::string>> first_text_cells(const InputFile& file, std::size_t count);

}  // namespace cloudsieve::formats

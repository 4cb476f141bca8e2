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
};

/// `columns`, if not empty, names the cells; "_" skips one.
TextLayout find_layout(const InputFile& file, const std::vector<std::string>& columns);

}  // namespace cloudsieve::formats

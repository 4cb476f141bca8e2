#pragma once

#include <any>
#include <memory>
#include <string>
#include <vector>

#include "core/table.hpp"
#include "formats/format.hpp"

namespace cloudsieve {
struct Subset;
}

namespace cloudsieve::formats {

struct Spelling {
  std::string column;
  std::string in_file;
};

/// What Table::origin holds: all that a file said besides its points.
struct Origin {
  const Format* format = nullptr;     ///< Null for a table that no one format describes.
  std::vector<Spelling> spellings;    ///< Every field, in the file's order.
  std::vector<std::string> left_out;  ///< Parts of the file that no writer keeps: `12 "face" elements`.
  std::any details;                   ///< The format's own, for its writer.
  bool merged = false;                ///< Whether the table has the points of other files too.
  std::shared_ptr<const Subset> subset;
};

/// An empty Origin for a table that no file made.
const Origin& origin_of(const Table& table);

}  // namespace cloudsieve::formats

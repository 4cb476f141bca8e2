#pragma once

#include <string>
#include <vector>

#include "formats/las/header.hpp"
#include "formats/writer.hpp"

namespace cloudsieve::formats::las {

/// How a table becomes LAS. One that came from LAS, with its fields unchanged, gets its old header and records back.
struct Plan {
  Header header;  ///< Uncompressed; its counts and bounds are stale.
  std::vector<Transfer> transfers;
  std::string blank_record;  ///< What a record holds before the transfers.

  [[nodiscard]] std::string records_of(const Table& table, Rows rows) const;
};

/// COPC is LAS 1.4, with point format 6, 7 or 8.
enum class Kind : std::uint8_t { plain, copc };

Plan make_plan(const WriteRequest& request, Kind kind = Kind::plain);

}  // namespace cloudsieve::formats::las

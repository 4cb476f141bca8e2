#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "formats/e57/pages.hpp"
#include "formats/reader.hpp"

namespace cloudsieve::formats::e57 {

/// One field's values, packed end to end with the lowest bit first. Floats are their own bits, and integers are their
/// distance above `minimum`.
struct Stream {
  std::optional<Field> field;  ///< None for strings, which are passed over.
  unsigned bits = 0;
  std::int64_t minimum = 0;
};

/// A CompressedVector: `count` records, in packets that each hold a piece of every stream.
struct Records {
  std::uint64_t physical_offset = 0;
  std::uint64_t count = 0;
  std::vector<Stream> streams;

  [[nodiscard]] std::vector<Field> fields() const;
};

/// Throws unless the section has room for its records.
void require_room(const Pages& pages, const Records& records);

Table read_records(const Pages& pages, const Records& records, const Progress& progress);

}  // namespace cloudsieve::formats::e57

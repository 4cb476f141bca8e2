#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/table.hpp"

namespace cloudsieve::formats {

/// A table with only the fields that are to be written. It shares the numbers of the one that it was made from.
struct FieldChoice {
  Table table;
  std::vector<std::size_t> order;  ///< Its columns, in the order that they were named; empty where none were.
};

/// `names` is WriteOptions::fields. Throws an Error for one that the table lacks.
FieldChoice choose_fields(const Table& table, std::span<const std::string> names);

}  // namespace cloudsieve::formats

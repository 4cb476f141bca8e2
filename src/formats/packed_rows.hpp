#pragma once

// Some of a table's points as plain bytes, to be put aside.

#include <string>
#include <string_view>

#include "formats/records.hpp"

namespace cloudsieve::formats {

/// A value of each of `rows`, one after another, in the column's own type.
void pack_rows(const Column& column, Rows rows, void* values);
/// The reverse.
void unpack_rows(const void* values, Rows rows, Column& column);

/// Those of every column in turn.
std::string packed(const Table& table, Rows rows);
/// Puts them in a table with the same fields, from its point `first` on.
void unpack_into(std::string_view bytes, Table& table, std::size_t first);

}  // namespace cloudsieve::formats

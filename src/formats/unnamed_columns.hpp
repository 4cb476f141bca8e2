#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "formats/reader.hpp"

// What the columns of a text file or an array are, from their values alone.
namespace cloudsieve::formats {

struct Guess {
  std::vector<std::string> names;  ///< One for each column.
  std::string doubt;               ///< Why it may be wrong; empty where the evidence is clear.

  /// Says what was assumed, and how to say otherwise.
  [[nodiscard]] std::string warning() const;
};

/// The position is the first three columns, unless point numbers, times or a grid's indices stand before it. After it,
/// three of unit length are a normal, three in a colour's range are a colour, one more is the intensity, and the
/// others are numbered.
Guess guess_names(const Table& table);

/// Runs of points from all over a seekable reader, in order, and enough to guess from.
Table sample_of(const Reader& reader);

/// Names the columns of what a reader gives, and drops those named "_".
void name_columns(Reader& reader, const std::vector<std::string>& names);

/// The first points of a seekable reader, as text.
std::vector<std::vector<std::string>> first_cells(const Reader& reader, std::size_t count);

/// How much a value's column tells about its size. It is about 0 or less where the columns are alike, and so is
/// greatest for the true way of cutting an array into columns. `column_of` takes an index into `values`.
double contrast(std::span<const double> values, std::size_t columns,
                const std::function<std::size_t(std::size_t)>& column_of);

/// Whether one contrast is above another by more than chance.
bool is_clearly_above(double contrast, double other);

}  // namespace cloudsieve::formats

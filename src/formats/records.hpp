#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "formats/reader.hpp"

namespace cloudsieve::formats {

/// Points of a table, by index, ascending.
using Rows = std::span<const std::uint32_t>;

/// Where and how a fixed-size record stores one field. Unlike a column's, this encoding may have any scale.
struct Slot {
  Field field;
  std::size_t offset = 0;
  std::uint8_t bits = 0;  ///< Not 0 for a part of one byte, `shift` bits up.
  std::uint8_t shift = 0;
  bool big_endian = false;  ///< Only in reading.
  /// The stored bits that stand for no value. A column has NaN in their place.
  std::optional<std::uint64_t> no_data;

  /// The slot's own field, or floats where a column cannot have its scale, or needs NaN.
  [[nodiscard]] Field column_field() const;
  /// Whether `value` is within the slot's range, once rounded to its grid.
  [[nodiscard]] bool can_hold(double value) const;
  /// Whether a slot with a no_data value gives `value` back.
  [[nodiscard]] bool gives_back(double value) const;
};

struct RecordLayout {
  std::vector<Slot> slots;
  std::size_t size = 0;  ///< Bytes from one record to the next.

  /// Puts a field at the record's end.
  Slot& add(Field field) { return append({std::move(field)}); }
  Slot& append(Slot slot);
  [[nodiscard]] std::vector<Field> column_fields() const;
};

/// Spreads `count` records over the table's columns, one for each slot, from the point `first` on.
void unpack(const RecordLayout& layout, const char* records, std::size_t count, Table& table, std::size_t first);

/// Throws unless `bytes` bytes hold `count` records.
void require_records(std::uint64_t count, std::size_t record_size, std::uint64_t bytes);

/// Makes `source` read the `count` records that start at byte `offset`.
void read_records_from(Reader& reader, const InputFile& file, std::uint64_t offset, std::uint64_t count,
                       const RecordLayout& layout);

/// How a writer fills a slot.
struct Transfer {
  std::size_t column = 0;
  Slot slot;
  /// Not 0 for a colour or a brightness: value * gain + bias, clamped to 0..1, spans the slot's whole range.
  double gain = 0;
  double bias = 0;
  bool rounds = false;  ///< Whether a value between two of an integer slot may go to the nearer.
  /// For a slot with no_data: a column of its stored numbers, which are written wherever they still give the value.
  std::optional<std::size_t> raw_column;
  std::string_view remedy;  ///< For the error where a value does not fit.
};

/// A writer plans its slots from the first points that it gets, so it might have found room had it seen all at once.
class ValueDoesNotFit : public Error {
 public:
  using Error::Error;
};

/// Fills records whose slots are zero. For a value that its slot cannot hold, it throws ValueDoesNotFit.
void pack(const Table& table, Rows rows, std::span<const Transfer> transfers, std::size_t record_size, char* records);

/// Copies `rows` into a table with the same fields, from its point `first` on.
void copy_rows(const Table& from, Rows rows, Table& to, std::size_t first);

/// The values of `rows`, with the scale and offset applied.
void gather_values(const Column& column, Rows rows, double* values);

}  // namespace cloudsieve::formats

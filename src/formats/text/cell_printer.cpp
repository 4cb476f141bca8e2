#include "formats/text/cell_printer.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace cloudsieve::formats {
namespace {

/// The power of ten that makes every value of a scaled column whole, or 0. Dividing by it gives 0.3 where the scale's
/// own rounding would give 0.30000000000000004.
double decimal_unit(const Encoding& encoding) {
  const auto is_whole = [](double value) { return std::abs(value - std::rint(value)) <= 4e-16 * std::abs(value); };
  for (double unit = 1; encoding.is_scaled() && unit <= 1e9;
       unit *= 10) {  // NOLINT(bugprone-float-loop-counter): exact.
    if (is_whole(encoding.scale * unit) && is_whole(encoding.offset * unit)) return unit;
  }
  return 0;
}

char* print_double(char* to, double value) {
  if (std::isnan(value)) return std::copy_n("nan", 3, to);
  // Without this, 500000 would be "5e+05".
  if (std::abs(value) >= 1 && std::abs(value) < 1e15)
    return std::to_chars(to, to + CellPrinter::longest, value, std::chars_format::fixed).ptr;
  return std::to_chars(to, to + CellPrinter::longest, value).ptr;
}

}  // namespace

CellPrinter::CellPrinter(const Table& table, const Transfer& transfer)
    : column_(transfer.column),
      unit_(decimal_unit(table.columns[column_].field.encoding)),
      gain_(transfer.gain),
      bias_(transfer.bias) {}

char* CellPrinter::print(char* to, const Table& table, std::size_t row) const {
  const Column& column = table.columns[column_];
  const Encoding& encoding = column.field.encoding;
  if (gain_ != 0) {
    const double level = column.value(row) * gain_ + bias_;
    return print_double(to, level > 0 ? std::rint(std::min(level, 1.0) * 255) : 0);
  }
  // A float32 position gets all its digits, since a reader will take it for float64.
  if (encoding.is_scaled() || encoding.type == ScalarType::float64 || column_ < 3) {
    const double value = column.value(row);
    const bool tidy = unit_ != 0 && std::abs(value * unit_) < 1e14;
    return print_double(to, tidy ? std::rint(value * unit_) / unit_ : value);
  }
  return visit_type(encoding.type, [&]<class T>(T) {
    const T value = column.stored<T>()[row];
    return std::isnan(value) ? print_double(to, NAN) : std::to_chars(to, to + longest, value).ptr;
  });
}

}  // namespace cloudsieve::formats

#pragma once

#include "formats/records.hpp"

namespace cloudsieve::formats {

/// Prints one field of a table's points, with the fewest digits that give the value back.
class CellPrinter {
 public:
  static constexpr std::size_t longest = 32;

  /// A transfer with a gain prints a byte.
  CellPrinter(const Table& table, const Transfer& transfer);

  /// Returns the end of the text.
  char* print(char* to, const Table& table, std::size_t row) const;

 private:
  std::size_t column_;
  double unit_;
  double gain_;
  double bias_;
};

}  // namespace cloudsieve::formats

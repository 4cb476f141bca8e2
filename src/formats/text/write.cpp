#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/conventions.hpp"
#include "formats/limits.hpp"
#include "formats/text/lines.hpp"
#include "formats/text/text.hpp"
#include "formats/writer.hpp"

namespace cloudsieve::formats {
namespace {

constexpr std::size_t longest_number = 32;

std::string header_cell(std::string text) {
  if (text.find_first_of("=+-@") == 0) text.insert(0, 1, '\'');  // Or a spreadsheet would run it.
  if (text.find_first_of(",;|\"") == text.npos) return text;
  std::string cell(1, '"');
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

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

char* print(char* to, double value) {
  if (std::isnan(value)) return std::copy_n("nan", 3, to);
  // Without this, 500000 would be "5e+05".
  if (std::abs(value) >= 1 && std::abs(value) < 1e15)
    return std::to_chars(to, to + longest_number, value, std::chars_format::fixed).ptr;
  return std::to_chars(to, to + longest_number, value).ptr;
}

class CsvWriter final : public Writer {
 public:
  explicit CsvWriter(const WriteRequest& request) : file_(request.file) {
    std::string header;
    UniqueNames names;
    for (const Transfer& transfer : plain_transfers(request)) {
      cells_.push_back({transfer.column, decimal_unit(request.table.columns[transfer.column].field.encoding)});
      // Most readers of CSV do not tell names apart by their case.
      const std::string& name = transfer.slot.field.name;
      std::string unique(trimmed(printable(name)));
      if (unique.empty()) unique = fmt::format("column_{}", cells_.size());
      unique += names.claim(lower_case(unique)).substr(unique.size());
      if (unique != name)
        request.warnings.push_back(fmt::format("the field {} was written as {}", excerpt(name), excerpt(unique)));
      header += header_cell(unique) + ',';
    }
    header.back() = '\n';
    file_.write(header);
  }

  void append(const Table& table, Rows rows) override {
    const std::size_t longest_row = cells_.size() * (longest_number + 1);
    const std::size_t block = 2 * max_record_bytes / longest_row;
    write_blocks(file_, (rows.size() + block - 1) / block, [&](std::size_t index) {
      const Rows part = rows.subspan(index * block, std::min(block, rows.size() - index * block));
      std::string text(part.size() * longest_row, '\0');
      char* to = text.data();
      for (const std::uint32_t row : part) {
        for (const Cell& cell : cells_) {
          to = print_cell(to, table.columns[cell.column], cell, row);
          *to++ = ',';
        }
        to[-1] = '\n';
      }
      text.resize(to - text.data());
      return text;
    });
  }

  void finish() override {}

 private:
  struct Cell {
    std::size_t column;
    double unit;
  };

  static char* print_cell(char* to, const Column& column, const Cell& cell, std::size_t row) {
    const Encoding& encoding = column.field.encoding;
    // A float32 position gets all its digits, since a reader will take it for float64.
    if (encoding.is_scaled() || encoding.type == ScalarType::float64 || cell.column < 3) {
      const double value = column.value(row);
      const bool tidy = cell.unit != 0 && std::abs(value * cell.unit) < 1e14;
      return print(to, tidy ? std::rint(value * cell.unit) / cell.unit : value);
    }
    return visit_type(encoding.type, [&]<class T>(T) {
      const T value = column.stored<T>()[row];
      return std::isnan(value) ? print(to, NAN) : std::to_chars(to, to + longest_number, value).ptr;
    });
  }

  OutputFile& file_;
  std::vector<Cell> cells_;
};

}  // namespace

std::unique_ptr<Writer> csv_writer(const WriteRequest& request) { return std::make_unique<CsvWriter>(request); }

}  // namespace cloudsieve::formats

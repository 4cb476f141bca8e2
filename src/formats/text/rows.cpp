#include "formats/text/rows.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/conventions.hpp"
#include "formats/limits.hpp"
#include "formats/records.hpp"

namespace cloudsieve::formats {
namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 20;

/// Blanks, separators, the quotes of empty cells, and the mark with which DOS ended a file.
constexpr std::string_view filler = " \t\r\n,;|\"\x1A";

/// Below this, float32 is within half a millimetre of any number of metres.
constexpr float coarse_float = 8192;

template <class T>
std::optional<T> parse_float(std::string_view cell, DecimalMark mark) {
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);
  for (char point = mark == DecimalMark::comma ? ',' : '.';; point = ',') {
    T value{};
    const fast_float::parse_options options(fast_float::chars_format::general, point);
    const auto result = fast_float::from_chars_advanced(cell.begin(), cell.end(), value, options);
    const bool underflows = result.ec == std::errc::result_out_of_range && value == 0;
    if (result.ptr == cell.end() && (result.ec == std::errc() || underflows) && cell.back() != ',') return value;
    if (point == ',' || mark != DecimalMark::either) return std::nullopt;
  }
}

template <class T>
std::optional<T> parse_as(std::string_view cell, const Field& field, DecimalMark mark) {
  if constexpr (std::is_floating_point_v<T>) {
    const auto value = parse_float<T>(cell, mark);
    return !value && is_missing(cell) ? std::numeric_limits<T>::quiet_NaN() : value;
  } else {
    T value{};
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
    if (error == std::errc() && end == cell.data() + cell.size()) return value;
    const auto number = parse_number(cell, mark);  // Such as "255.0".
    if (!number || *number != std::rint(*number) || !Slot{field}.can_hold(*number)) return std::nullopt;
    return static_cast<T>(*number);
  }
}

[[noreturn]] void refuse_cell(std::string_view cell, const Field& field, DecimalMark mark) {
  std::string cause = "is not a number";
  if (parse_number(cell, mark)) {
    cause = fmt::format("does not fit its type, {}", name_of(field.encoding.type));
  } else if (parse_number(cell, DecimalMark::either)) {
    cause += fmt::format(" with a decimal {}, as in the first rows", mark == DecimalMark::comma ? "comma" : "point");
  }
  throw Error("the value {} of {} {}", excerpt(cell), excerpt(field.name), cause);
}

/// Returns whether float32 moved the value of one of the `watched` columns.
bool parse_row(std::string_view line, const RowFormat& format, const std::vector<char>& watched, Table& table,
               std::size_t point) {
  const auto refuse_length = [&] {
    throw Error("it has {} values where {} were expected: {}", split_cells(line, format.separator).size(),
                format.cells.size(), excerpt(trimmed(line)));
  };
  Cells cells(line, format.separator);
  bool moved = false;
  std::size_t index = 0;
  std::size_t passed = 0;
  for (const CellKind kind : format.cells) {
    auto cell = cells.next();
    if (passed++ >= format.required && !cell) cell = "";
    if (kind == CellKind::empty && cell && !cell->empty()) {
      throw Error("{} is in a column with no name that is empty in the first rows; name it with --columns",
                  excerpt(*cell));
    }
    if (kind == CellKind::skipped || kind == CellKind::empty) continue;
    if (!cell) refuse_length();
    if (kind == CellKind::list) {
      const auto length = count_on(*cell);
      if (!length) throw Error("{} is not the length of a list", excerpt(*cell));
      for (std::uint64_t i = 0; i < *length; ++i) {
        if (!cells.next()) throw Error("it ends inside a list of {} values", *length);
      }
      continue;
    }
    Column& column = table.columns[index];
    visit_type(column.field.encoding.type, [&]<class T>(T) {
      const std::optional<T> value = parse_as<T>(*cell, column.field, format.mark);
      if (!value) refuse_cell(*cell, column.field, format.mark);
      column.stored<T>()[point] = *value;
      if constexpr (std::is_same_v<T, float>) {
        if (watched[index] != 0 && std::abs(*value) >= coarse_float) {
          moved = moved || std::abs(parse_number(*cell, format.mark).value_or(*value) - *value) >= 0.0005;
        }
      }
    });
    ++index;
  }
  // Words at the end of a line that blanks separate may be any number of cells.
  if (format.open_ended || (format.separator == 0 && format.cells.back() == CellKind::skipped)) return moved;
  while (const auto cell = cells.next()) {
    if (!cell->empty()) refuse_length();
  }
  return moved;
}

/// "#DIV/0!" or "#NAME?", in any language of a spreadsheet.
bool is_formula_error(std::string_view cell) {
  const auto is_prose = [](char letter) { return letter == ' ' || (letter >= 'a' && letter <= 'z'); };
  return cell.size() > 3 && cell[0] == '#' && (cell.back() == '!' || cell.back() == '?') &&
         std::ranges::none_of(cell, is_prose);
}

/// The offset after the first line end at or past `offset`.
std::uint64_t next_line_start(const InputFile& file, std::uint64_t offset, char line_end) {
  constexpr std::size_t step = 4096;
  for (std::uint64_t at = offset; at < file.size(); at += step) {
    if (at - offset > max_line_bytes) {
      throw Error("the line at byte {} is past the limit of {} MiB", with_commas(offset), max_line_bytes >> 20);
    }
    const std::size_t end = file.read_up_to(at, step).find(line_end);
    if (end != std::string::npos) return at + end + 1;
  }
  return file.size();
}

}  // namespace

std::optional<double> parse_number(std::string_view cell, DecimalMark mark) { return parse_float<double>(cell, mark); }

bool is_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 14> words{"",     "na", "n/a", "#n/a", "#nv",     "<na>",     "null",
                                                   "none", "-",  "--",  "?",    "1.#qnan", "-1.#qnan", "-1.#ind"};
  return is_formula_error(cell) || (cell.size() <= 8 && std::ranges::count(words, lower_case(cell)) != 0);
}

bool is_void(std::string_view line) {
  const std::size_t start = line.find_first_not_of(filler);
  if (start == std::string_view::npos) return true;
  if (line.find_first_not_of(" \t\r\"") != start) return false;  // Anything after an empty cell is a value.
  line.remove_prefix(start);
  if (line[0] != '#') return line[0] == '%' || line.starts_with("//");
  // So is a spreadsheet's "#N/A" or "#REF!", where no words follow it.
  const std::string_view first = line.substr(0, line.find_first_of(filler));
  const std::size_t next = line.find_first_not_of(filler, first.size());
  const bool is_value = is_missing(first) && next != line.npos && line.find_first_of("0123456789+-.#", next) == next;
  return !is_value;
}

std::optional<std::uint64_t> count_on(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t\""), line.size()));
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(line.data(), line.data() + line.size(), count);
  if (error != std::errc() || line.find_first_not_of(filler, end - line.data()) != std::string_view::npos) {
    return std::nullopt;
  }
  return count;
}

template <class Visit>
std::uint64_t TextRows::each_line(const Block& block, Visit visit) const {
  std::string bytes = file_.read(block.offset, block.bytes);
  const bool quoted = format_.quoted_breaks && bytes.find('"') != bytes.npos;
  if (quoted) bytes += file_.read_up_to(block.offset + block.bytes, max_line_bytes + 1);
  std::size_t at = 0;
  while (at < block.bytes) {
    std::string_view line = std::string_view(bytes).substr(at);
    line = line.substr(0, quoted ? row_length(line, line_end_) : line.find(line_end_));
    at = std::min(at + line.size() + 1, bytes.size());
    if (line.size() > max_line_bytes) {
      throw Error("a line after byte {} is past the limit of {} MiB", with_commas(block.offset), max_line_bytes >> 20);
    }
    if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    visit(line, quoted ? std::ranges::count(line, line_end_) + 1 : 1);
  }
  return block.offset + at;
}

TextRows::Block TextRows::counted(std::uint64_t offset, std::uint64_t bytes) const {
  Block block{offset, bytes};
  const std::uint64_t end = each_line(block, [&](std::string_view line, std::uint64_t lines) {
    block.lines += lines;
    if (is_row(line)) {
      ++block.rows;
    } else if (format_.count_lines) {
      block.promised += count_on(line).value_or(0);
    }
  });
  block.bytes = end - offset;
  return block;
}

bool TextRows::is_row(std::string_view line) const {
  const bool starts_number = !line.empty() && (line[0] == '-' || (line[0] >= '0' && line[0] <= '9'));
  if (!starts_number && is_void(line)) return false;
  return !(format_.count_lines && count_on(line)) && trimmed(line) != format_.header;
}

TextRows::TextRows(InputFile file, const LinePlace& start, RowFormat format, const Progress& progress,
                   std::optional<std::uint64_t> bytes)
    : file_(std::move(file)), line_end_(start.line_end), format_(std::move(format)) {
  const std::uint64_t end = std::min(start.offset + bytes.value_or(file_.size()), file_.size());
  for (std::uint64_t offset = start.offset; offset < end; offset += blocks_.back().bytes) {
    blocks_.push_back({offset, next_line_start(file_, std::min(offset + block_bytes, end), line_end_) - offset});
  }
  parallel_jobs(blocks_.size(), progress,
                [&](std::size_t index) { blocks_[index] = counted(blocks_[index].offset, blocks_[index].bytes); });
  std::uint64_t line = start.line;
  std::uint64_t next = start.offset;
  for (Block& block : blocks_) {
    // It was counted from inside a cell of the block before.
    if (block.offset != next) block = counted(next, std::max(block.offset + block.bytes, next) - next);
    next = block.offset + block.bytes;
    block.first_line = std::exchange(line, line + block.lines);
    block.first_row = std::exchange(size_, size_ + block.rows);
    promised_ += block.promised;
  }
}

Table TextRows::read(std::vector<Field> fields, std::uint64_t first, std::uint64_t count,
                     const Progress& progress) const {
  if (first > size_ || count > size_ - first) {
    throw Error("the header promises {} points, but the file ends after {}", with_commas(count),
                with_commas(size_ - std::min(first, size_)));
  }
  if (fields.empty()) throw Error("the points have no fields");
  std::vector<std::string> names;
  names.reserve(fields.size());
  for (const Field& field : fields) names.push_back(field.name);
  const auto position = find_position(names);
  std::vector<char> watched(fields.size());
  for (std::size_t axis = 0; position && axis < 3; ++axis) watched[(*position)[axis]] = 1;

  Table table = make_table(fields, count);
  std::atomic<bool> moved = false;
  const auto begin =
      std::ranges::partition_point(blocks_, [&](const Block& block) { return block.first_row + block.rows <= first; });
  const auto end =
      std::partition_point(begin, blocks_.end(), [&](const Block& block) { return block.first_row < first + count; });
  parallel_jobs(end - begin, progress, [&](std::size_t index) {
    const Block& block = begin[index];
    std::uint64_t number = block.first_line;
    std::uint64_t row = block.first_row;
    each_line(block, [&](std::string_view line, std::uint64_t lines) {
      const std::uint64_t line_number = std::exchange(number, number + lines);
      if (!is_row(line)) return;
      const std::uint64_t point = row++ - first;  // Wraps for the rows before `first`.
      try {
        if (point < count && parse_row(line, format_, watched, table, point) && !moved) moved = true;
      } catch (const Error& error) {
        throw Error("line {}: {}", with_commas(line_number), error.what());
      }
    });
  });
  if (!moved) return table;
  table = {};
  for (const std::size_t index : *position) fields[index].encoding.type = ScalarType::float64;
  table = read(std::move(fields), first, count, part_of(progress, 1, 1));
  table.warnings.emplace_back(
      "the positions have more digits than their declared float32 holds, and were read as float64");
  return table;
}

Table preview_rows(const InputFile& file, const LinePlace& start, std::uint64_t end, const RowFormat& format,
                   const std::vector<Field>& fields, const PreviewBudget& budget) {
  return read_runs(end - std::min(start.offset, end), budget, [&](std::uint64_t place, std::uint64_t count) {
    LinePlace from = start;
    from.offset = next_line_start(file, start.offset + place, start.line_end);
    const TextRows rows(file, from, format, {}, std::min(count * typical_line_bytes, end - std::min(from.offset, end)));
    return rows.read(fields, 0, std::min(count, rows.size()), {});
  });
}

}  // namespace cloudsieve::formats

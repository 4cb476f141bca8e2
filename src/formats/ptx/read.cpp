// Leica's PTX: scans one after another, each ten lines of header and then a line for each cell of its grid.
#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/conventions.hpp"
#include "formats/limits.hpp"
#include "formats/merge.hpp"
#include "formats/ptx/ptx.hpp"
#include "formats/records.hpp"
#include "formats/text/rows.hpp"

namespace cloudsieve::formats {
namespace ptx {
namespace {

/// The numbers on each line of a header: the columns, the rows, the scanner's place, its three axes, and the pose.
constexpr std::array<std::size_t, 10> header_widths{1, 1, 3, 3, 3, 3, 4, 4, 4, 4};
constexpr std::size_t first_pose_line = 6;

struct Scan {
  std::uint64_t cells = 0;
  Matrix pose{};
  LinePlace start;
  std::uint64_t bytes = 0;
  std::size_t width = 3;  ///< The values of a point.
};

/// The lines of a file of any length, without those that are empty or comments.
class Lines {
 public:
  Lines(const InputFile& file, const Progress& progress)
      : file_(file), progress_(progress), place_(HeadLines(file).place()) {}

  /// Whether another line follows.
  bool advance() {
    do {
      if (place_.offset >= file_.size()) return false;
      text_ = take();
    } while (is_void(text_));
    return true;
  }

  [[nodiscard]] std::string_view text() const { return text_; }
  /// Of the line after text().
  [[nodiscard]] const LinePlace& place() const { return place_; }
  [[noreturn]] void fail(std::string_view cause) const {
    throw Error("line {}: {}: {}", with_commas(place_.line - 1), cause, excerpt(trimmed(text_)));
  }

 private:
  std::string_view take() {
    std::size_t length = rest_.find(place_.line_end);
    if (length == rest_.npos) {
      if (progress_) progress_(static_cast<double>(place_.offset) / static_cast<double>(file_.size()));
      rest_ = window_ = file_.read_up_to(place_.offset, max_line_bytes + 1);
      length = std::min(rest_.find(place_.line_end), rest_.size());
    }
    if (length > max_line_bytes)
      throw Error("line {} is past the limit of {} MiB", with_commas(place_.line), max_line_bytes >> 20);
    const std::string_view line = rest_.substr(0, length);
    rest_.remove_prefix(std::min(length + 1, rest_.size()));
    place_.offset += length + 1;
    ++place_.line;
    return line;
  }

  const InputFile& file_;
  const Progress& progress_;
  LinePlace place_;
  std::string window_;
  std::string_view rest_;
  std::string_view text_;
};

/// Nothing unless the line has just `count` finite numbers.
std::optional<std::vector<double>> numbers_on(std::string_view line, std::size_t count) {
  std::vector<double> numbers;
  for (const std::string_view cell : split_cells(line, 0)) {
    const auto number = parse_number(cell, DecimalMark::either);
    if (!number || !std::isfinite(*number)) return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers.size() == count ? std::optional(numbers) : std::nullopt;
}

/// `lines` is at its first line. The scanner's place and axes are passed over: only the pose knows of the user's
/// system.
Scan read_header(Lines& lines) {
  Scan scan{.cells = 1};
  for (std::size_t i = 0; i < header_widths.size(); ++i) {
    if (i != 0 && !lines.advance()) throw Error("the file ends inside a scan's header; it is truncated");
    if (header_widths[i] == 1) {
      const auto count = count_on(lines.text());
      if (!count) lines.fail(fmt::format("expected a scan's number of {}", i == 0 ? "columns" : "rows"));
      check_limits(*count, 0);
      scan.cells *= *count;
      continue;
    }
    const auto numbers = numbers_on(lines.text(), header_widths[i]);
    if (!numbers) lines.fail(fmt::format("expected {} numbers of a scan's pose", header_widths[i]));
    if (i < first_pose_line) continue;
    // It multiplies a row, so each line is a column of ours.
    const std::size_t column = i - first_pose_line;
    if (column < 3 && std::abs(numbers->back()) > 1e-6)
      lines.fail("the pose's last column must be 0 0 0 1, with the translation in its last row");
    for (std::size_t axis = 0; axis < 3; ++axis) scan.pose[axis][column] = (*numbers)[axis];
  }
  return scan;
}

bool is_at_scanner(std::span<const std::string_view> cells) {
  const auto is_zero = [](std::string_view cell) { return parse_number(cell, DecimalMark::either) == 0.0; };
  return cells.size() >= 3 && std::ranges::all_of(cells.first(3), is_zero);
}

void pass_cells(Lines& lines, Scan& scan, std::size_t number) {
  scan.start = lines.place();
  bool has_point = false;
  for (std::uint64_t cell = 0; cell < scan.cells; ++cell) {
    if (!lines.advance()) {
      throw Error("the header of scan {} promises {} cells, but the file ends after {}", number,
                  with_commas(scan.cells), with_commas(cell));
    }
    if (has_point) continue;
    const auto values = split_cells(lines.text(), 0);
    scan.width = values.size();
    has_point = !is_at_scanner(values);
    if (std::ranges::count(std::array<std::size_t, 4>{3, 4, 7, 10}, scan.width) == 0)
      lines.fail("expected x y z, and then perhaps an intensity, a colour and a normal");
  }
  scan.bytes = lines.place().offset - scan.start.offset;
  if (!has_point) scan.cells = 0;
}

std::vector<Scan> find_scans(const InputFile& file, const Progress& progress) {
  std::vector<Scan> scans;
  for (Lines lines(file, progress); lines.advance();) {
    scans.push_back(read_header(lines));
    pass_cells(lines, scans.back(), scans.size() - 1);
  }
  if (scans.empty()) throw Error("it has no scans");
  return scans;
}

/// A cell that got no echo is at the scanner.
Table without_empty_cells(const Table& grid) {
  std::vector<std::uint32_t> rows;
  for (std::size_t i = 0; i < grid.size; ++i) {
    const auto is_set = [&](const Column& axis) { return axis.stored<double>()[i] != 0; };
    if (std::ranges::any_of(std::span(grid.columns).first(3), is_set)) rows.push_back(i);
  }
  Table table = make_table(grid.fields(), rows.size());
  copy_rows(grid, rows, table, 0);
  return table;
}

template <class T>
void move_three(std::span<Column> three, const Matrix& pose, bool translates) {
  const std::array axes{three[0].stored<T>(), three[1].stored<T>(), three[2].stored<T>()};
  for (std::size_t i = 0; i < axes[0].size(); ++i) {
    const std::array<double, 3> from{axes[0][i], axes[1][i], axes[2][i]};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto& row = pose[axis];
      axes[axis][i] = row[0] * from[0] + row[1] * from[1] + row[2] * from[2] + (translates ? row[3] : 0);
    }
  }
}

Table read_scan(const InputFile& file, const Scan& scan, const Progress& progress) {
  constexpr std::array names{"x", "y", "z", "intensity", "red", "green", "blue", "nx", "ny", "nz"};
  std::vector<Field> fields(scan.width);
  for (std::size_t i = 0; i < scan.width; ++i)
    fields[i] = {names[i], {i < 3 ? ScalarType::float64 : ScalarType::float32}};
  if (scan.cells == 0) return make_table(std::span(fields).first(3), 0);

  // Some programs end an empty cell's line before the colour.
  const RowFormat format{.cells = std::vector(scan.width, CellKind::number), .required = 4};
  const TextRows rows(file, scan.start, format, {}, scan.bytes - 1);
  Table table = without_empty_cells(rows.read(fields, 0, scan.cells, progress));
  if (scan.width > 4) {
    if (std::ranges::any_of(table.columns[6].stored<float>(), [](float blue) { return std::isnan(blue); }))
      throw Error("in the scan from line {} on, only some points have a colour", with_commas(scan.start.line));
    const auto is_byte = [](float level) { return level >= 0 && level <= 255 && level == std::rint(level); };
    const auto has_bytes = [&](const Column& channel) { return std::ranges::all_of(channel.stored<float>(), is_byte); };
    if (const std::span colour = std::span(table.columns).subspan(4, 3); std::ranges::all_of(colour, has_bytes)) {
      for (Column& channel : colour) convert_column(channel, ScalarType::uint8);
    }
    table.colour = find_colour(table);
  }
  move_three<double>(table.columns, scan.pose, /*translates=*/true);
  if (scan.width == names.size()) move_three<float>(std::span(table.columns).last(3), scan.pose, /*translates=*/false);
  return table;
}

Table read_scans(const InputFile& file, const Progress& progress) {
  const std::vector<Scan> scans = find_scans(file, part_of(progress, 0, 0.1));
  const auto share = [&](std::uint64_t offset) { return std::min(0.1 + 0.9 * offset / file.size(), 1.0); };
  std::vector<Table> parts;
  std::uint64_t points = 0;
  std::uint64_t bytes = 0;
  for (const Scan& scan : scans) {
    const std::uint64_t start = scan.start.offset;
    Table& part = parts.emplace_back(read_scan(file, scan, part_of(progress, share(start), share(start + scan.bytes))));
    add_number(part, "scan", parts.size() - 1);
    require_memory(points += part.size, bytes += part.size * bytes_per_point(part.fields()));
  }
  return parts.size() == 1 ? std::move(parts[0]) : merge(parts);
}

}  // namespace
}  // namespace ptx

bool starts_like_ptx(std::string_view start) {
  for (const std::size_t width : ptx::header_widths) {
    const std::string_view line = start.substr(0, start.find_first_of("\r\n"));
    if (!ptx::numbers_on(line, width)) return false;
    start.remove_prefix(std::min(start.find_first_not_of("\r\n", line.size()), start.size()));
  }
  return true;
}

Reader open_ptx(const OpenRequest& request) {
  Reader reader;
  reader.read = [file = request.file](auto, auto, const Progress& progress) { return ptx::read_scans(file, progress); };
  return reader;
}

}  // namespace cloudsieve::formats

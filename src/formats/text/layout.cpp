// The rows decide the separator: it is the one that gives most lines the same number of cells, three of them numbers.
// Above the first row, the nearest line that names a position is the header, and the others are titles.
#include "formats/text/layout.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/conventions.hpp"
#include "formats/limits.hpp"

namespace cloudsieve::formats {
namespace {

constexpr std::array<char, 5> separators{';', '|', ',', '\t', 0};
constexpr std::size_t sampled_rows = 500;

using Row = std::vector<std::string_view>;

struct Line {
  std::string_view text;
  LinePlace place;
};

/// The first rows under one separator.
struct Sample {
  char separator = 0;
  std::size_t first_line = 0;  ///< An index into the lines.
  std::vector<Row> rows;       ///< All of one width.
};

struct HeaderLine {
  std::size_t line = 0;
  char separator = 0;
  std::vector<std::string> names;
};

bool is_number(std::string_view cell) { return parse_number(cell, DecimalMark::either).has_value(); }
bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// A label, a date or a time. "1,234.5" and "12 m" are not: they are spoiled numbers, which must be errors.
bool is_words(std::string_view cell) {
  if (is_number(cell) || is_missing(cell)) return false;
  const bool starts_number =
      is_digit(cell[0]) || std::string_view("+-.").find(cell[0]) != cell.npos || cell.starts_with("−");
  return !starts_number || cell.find_first_of(":/_") != cell.npos || std::ranges::count(cell, '-') >= 2;
}

bool names_position(std::string_view line) {
  return std::ranges::any_of(separators, [&](char separator) {
    const Row row = split_cells(line, separator);
    return row.size() <= max_fields && find_position(std::vector<std::string>(row.begin(), row.end()));
  });
}

Sample sample_with(char separator, std::span<const Line> lines) {
  std::map<std::size_t, Sample> by_width;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (is_void(lines[i].text)) continue;
    Row row = split_cells(lines[i].text, separator);
    const auto numbers = std::ranges::count_if(row, is_number);
    if (numbers < 3) continue;
    // A header may have numbers too, such as wavelengths.
    if (by_width.empty() && numbers < std::ssize(row) && names_position(lines[i].text)) continue;
    Sample& sample = by_width.try_emplace(row.size(), Sample{separator, i}).first->second;
    sample.rows.push_back(std::move(row));
    if (sample.rows.size() == sampled_rows) break;
  }
  Sample best{separator, lines.size()};
  for (auto& [width, sample] : by_width) {
    if (std::pair(sample.rows.size(), best.first_line) > std::pair(best.rows.size(), sample.first_line)) {
      best = std::move(sample);
    }
  }
  return best;
}

Sample best_sample(std::span<const Line> lines) {
  Sample best{0, lines.size()};
  for (const char separator : separators) {
    if (Sample sample = sample_with(separator, lines); sample.rows.size() > best.rows.size()) best = std::move(sample);
  }
  return best;
}

std::vector<std::string> names_on(std::string_view line, char separator) {
  line.remove_prefix(std::min(line.find_first_not_of("#/% "), line.size()));
  std::vector<std::string> names;
  for (const std::string_view cell : split_cells(line, separator)) {
    if (separator == 0 && !names.empty() && (cell.starts_with('(') || cell.starts_with('['))) {
      names.back().append(" ").append(cell);  // A unit.
      continue;
    }
    std::string& name = names.emplace_back();
    for (std::size_t i = 0; i < cell.size(); i += cell.substr(i).starts_with("\"\"") ? 2 : 1) name += cell[i];
    // The apostrophe that keeps a spreadsheet from taking the name for a formula.
    if (name.starts_with('\'') && name.find_first_of("=+-@") == 1) name.erase(0, 1);
  }
  while (!names.empty() && names.back().empty()) names.pop_back();
  if (!names.empty()) names[0].erase(0, names[0].find_first_not_of("#/"));  // Where the mark was inside quotes.
  return names;
}

/// Whether `count` names cover every cell that has a value.
bool covers(std::size_t count, const Sample& sample) {
  return std::ranges::all_of(sample.rows, [&](const Row& row) {
    return count <= row.size() && std::all_of(row.begin() + count, row.end(), std::mem_fn(&std::string_view::empty));
  });
}

std::optional<HeaderLine> find_header(std::span<const Line> lines, const Sample& sample, bool must_fit) {
  std::optional<HeaderLine> misfit;
  for (std::size_t i = sample.first_line; i-- > 0;) {
    for (const char separator : {sample.separator, ';', '|', ',', '\t', '\0'}) {
      HeaderLine header{i, separator, names_on(lines[i].text, separator)};
      const auto position = header.names.size() <= max_fields ? find_position(header.names) : std::nullopt;
      if (!position) continue;
      if (covers(header.names.size(), sample)) return header;
      // A title may mention x, y and z among its words.
      const bool prose = is_void(lines[i].text) || (separator == 0 && std::ranges::min(*position) > 1);
      if (!prose && !misfit) misfit = header;
    }
  }
  if (!misfit || !must_fit) return misfit;
  throw Error("line {} names {} columns, but line {} has {} values{}; --columns names them",
              lines[misfit->line].place.line, misfit->names.size(), lines[sample.first_line].place.line,
              sample.rows[0].size(), sample.separator == ',' ? " (are its commas also decimal marks?)" : "");
}

/// Whether a line above the first good row is a row too, perhaps a bad one, and so must not be passed over as a title.
bool is_meant_as_row(std::string_view line, const Sample& sample) {
  if (is_void(line) || count_on(line)) return false;
  const Row row = split_cells(line, sample.separator);
  const auto numbers = std::ranges::count_if(row, is_number);
  const auto missing = std::ranges::count_if(row, is_missing);
  const bool full = !sample.rows.empty() && row.size() == sample.rows[0].size();
  // A line of dashes is a rule, or says that the columns have no units.
  const bool dashes = row.empty() || row[0].starts_with('-');
  if (full && std::ranges::none_of(row, is_words) && (numbers != 0 || (missing == std::ssize(row) && !dashes)))
    return true;
  return numbers >= 2 && 2 * numbers > std::ssize(row) - missing && (full || is_number(row[0]));
}

/// pandas heads columns that have no names with 0, 1, 2, after an empty cell where it writes its index.
bool is_numbered_header(const Sample& sample) {
  if (sample.rows.size() < 2 || sample.separator == 0) return false;
  const Row& row = sample.rows[0];
  const std::size_t index_cells = row[0].empty() ? 1 : 0;
  for (std::size_t i = index_cells; i < row.size(); ++i) {
    if (row[i] != std::to_string(i - index_cells)) return false;
  }
  return index_cells != 0 || std::all_of(sample.rows[1].begin(), sample.rows[1].begin() + 3,
                                         [](std::string_view cell) { return cell.find_first_of(".,") != cell.npos; });
}

/// A line above the rows that names as many columns, but no position: a header in other words, or a title.
void check_unknown_header(std::span<const Line> above, const Sample& sample, TextLayout& layout) {
  for (const Line& line : above) {
    const std::vector<std::string> names = names_on(line.text, sample.separator);
    if (is_void(line.text) || !covers(names.size(), sample) || std::ranges::count_if(names, is_words) < 3) continue;
    const std::string cause =
        fmt::format("line {} names no x, y and z: {}", line.place.line, excerpt(trimmed(line.text)));
    if (names.size() > 3 && sample.separator != 0) throw Error("{}; --columns names the columns", cause);
    layout.warnings.push_back(cause + "; the first three numbers were taken, and --columns can say otherwise");
  }
}

DecimalMark find_mark(const Sample& sample, TextLayout& layout) {
  std::size_t points = 0;
  std::size_t commas = 0;
  bool may_group_thousands = true;
  for (const Row& row : sample.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string_view cell = row[i].substr(row[i].starts_with('-') ? 1 : 0);
      const std::size_t mark = cell.find_first_of(".,");
      if (layout.format.cells[i] != CellKind::number || mark == cell.npos) continue;
      ++(cell[mark] == ',' ? commas : points);
      may_group_thousands = may_group_thousands && mark <= 3 && cell.size() == mark + 4 && cell[0] != '0';
    }
  }
  if (commas <= points) return points != 0 ? DecimalMark::point : DecimalMark::either;
  if (may_group_thousands)
    layout.warnings.emplace_back("numbers such as 1,234 were read with a decimal comma, not as thousands");
  return DecimalMark::comma;
}

/// Decides what each cell is, and keeps the names of the numbers.
void classify_cells(const Sample& sample, const std::vector<std::string>& names, bool named_by_user,
                    TextLayout& layout) {
  const auto position = find_position(names);
  const std::size_t width = sample.rows.empty() ? names.size() : sample.rows[0].size();
  check_limits(0, width);
  for (std::size_t i = 0; i < width; ++i) {
    std::size_t words = 0;
    std::size_t numbers = 0;
    bool empty = !sample.rows.empty();
    for (const Row& row : sample.rows) {
      words += is_words(row[i]) ? 1 : 0;
      numbers += is_number(row[i]) ? 1 : 0;
      empty = empty && row[i].empty();
    }
    const std::string name = i < names.size() ? names[i] : "";
    CellKind kind = CellKind::number;
    if (named_by_user && name == "_") {
      kind = CellKind::skipped;
    } else if (empty && name.empty()) {
      kind = CellKind::empty;
    } else if (words > numbers && (!position || std::ranges::count(*position, i) == 0)) {
      kind = CellKind::skipped;
      layout.warnings.push_back(
          fmt::format("column {} holds text, and was left out", name.empty() ? std::to_string(i + 1) : excerpt(name)));
    } else if (!names.empty()) {
      layout.names.push_back(name);
    }
    layout.format.cells.push_back(kind);
  }
}

std::vector<Line> first_lines(HeadLines& head) {
  std::vector<Line> lines;
  for (LinePlace place = head.place(); const auto text = head.next(); place = head.place()) {
    if (place.offset == 0 && (text->starts_with("\xFF\xFE") || text->starts_with("\xFE\xFF"))) {
      throw Error("it is UTF-16 text; save it as UTF-8");
    }
    if (text->find('\0') != text->npos)
      throw Error("line {} has a NUL byte: it is not UTF-8 text", with_commas(place.line));
    if (lines.empty() && lower_case(*text).starts_with("ncols"))
      throw Error("it is an Esri ASCII grid, not a list of points");
    lines.push_back({*text, place});
  }
  return lines;
}

[[noreturn]] void refuse_rowless(std::span<const Line> lines, const InputFile& file) {
  const auto has_digits = [](const Line& line) {
    return !is_void(line.text) && std::ranges::any_of(line.text, is_digit);
  };
  const auto line = std::find_if(lines.rbegin(), lines.rend(), has_digits);
  const std::string where = file.size() > max_text_header_bytes
                                ? fmt::format(" within the limit of {} MiB", max_text_header_bytes >> 20)
                                : "";
  if (line == lines.rend()) throw Error("no line{} has three numbers", where);
  throw Error("no line{} has three plain numbers, without units or thousands separators; line {} is {}", where,
              with_commas(line->place.line), excerpt(trimmed(line->text)));
}

}  // namespace

TextLayout find_layout(const InputFile& file, const std::vector<std::string>& columns) {
  HeadLines head(file);
  const std::vector<Line> lines = first_lines(head);
  Sample sample = best_sample(lines);
  TextLayout layout;
  auto header = find_header(lines, sample, columns.empty());
  bool has_index = false;
  if (!header && is_numbered_header(sample)) {
    layout.warnings.push_back(
        fmt::format("line {} was taken for a header of column numbers", lines[sample.first_line].place.line));
    has_index = sample.rows[0][0].empty();
    sample.rows.erase(sample.rows.begin());
    header = {sample.first_line++, sample.separator};
  }
  if (sample.rows.empty()) {
    const auto says_nothing = [](const Line& line) { return is_void(line.text) || count_on(line.text) == 0; };
    if (!header && (file.size() > max_text_header_bytes || !std::ranges::all_of(lines, says_nothing)))
      refuse_rowless(lines, file);
    // Whatever follows the header is parsed, so that the error is about the value at fault.
    if (header) sample.separator = header->separator;
    sample.first_line = header ? header->line + 1 : lines.size();
  }

  std::size_t first = header ? header->line + 1 : 0;
  while (first < sample.first_line && !is_meant_as_row(lines[first].text, sample)) ++first;
  layout.start = first < lines.size() ? lines[first].place : head.place();
  for (const Line& line : std::span(lines).first(first)) {
    if (const auto count = count_on(line.text)) layout.promised = count;
  }
  layout.format.separator = sample.separator;
  layout.format.count_lines = layout.promised.has_value() || sample.rows.empty();

  std::vector<std::string> names = columns;
  if (!columns.empty() && !covers(columns.size(), sample)) {
    throw Error("--columns names {} columns, but line {} has {} values; \"_\" skips one", columns.size(),
                lines[sample.first_line].place.line, sample.rows[0].size());
  }
  if (header && !header->names.empty()) {
    layout.format.header = trimmed(lines[header->line].text);
    if (names.empty()) names = header->names;
  } else if (names.empty() && sample.rows.empty()) {
    names.assign(axis_names.begin(), axis_names.end());
  } else if (names.empty()) {
    check_unknown_header(std::span(lines).first(first), sample, layout);
  }
  classify_cells(sample, names, !columns.empty(), layout);
  if (has_index && names.empty()) layout.format.cells[0] = CellKind::skipped;
  layout.format.mark = find_mark(sample, layout);
  return layout;
}

}  // namespace cloudsieve::formats

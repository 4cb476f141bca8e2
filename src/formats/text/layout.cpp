// Above the first row, the nearest line that names a position is the header, and the others are titles.
#include "formats/text/layout.hpp"

#include <algorithm>
#include <cctype>
#include <iterator>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/conventions.hpp"
#include "formats/limits.hpp"
#include "formats/text/sample.hpp"

namespace cloudsieve::formats {
namespace {

struct HeaderLine {
  std::size_t line = 0;
  char separator = 0;
  std::vector<std::string> names;
  bool ends_in_list = false;  ///< Any number of values follow those that are named.
  bool lacks_index = false;
};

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
    if (separator == 0 && name.ends_with(',')) name.pop_back();  // A list in words, above rows without commas.
    // The apostrophe that keeps a spreadsheet from taking the name for a formula.
    if (name.starts_with('\'') && name.find_first_of("=+-@") == 1) name.erase(0, 1);
  }
  while (!names.empty() && names.back().empty()) names.pop_back();
  if (!names.empty()) names[0].erase(0, names[0].find_first_not_of("#/"));  // Where the mark was inside quotes.
  return names;
}

/// pandas and R head every column but their index. It is a column of whole numbers that differ, or of words.
bool starts_with_index(const Sample& sample) {
  std::set<std::string_view> seen;
  return sample.rows.size() >= 2 &&
         std::ranges::all_of(
             sample.rows,
             [&](const Row& row) { return (count_on(row[0]) || is_words(row[0])) && seen.insert(row[0]).second; }) &&
         (sample.separator != ',' ||
          std::ranges::any_of(sample.rows, [](const Row& row) { return row[1].find('.') != std::string_view::npos; }));
}

bool fits(const HeaderLine& header, const Triple& position, const Sample& sample) {
  if (covers(header.names.size(), sample)) return true;
  const auto ragged = ragged_widths(sample);
  if (header.ends_in_list) return header.names.size() <= (ragged ? ragged->first : sample.rows[0].size());
  return ragged && std::ranges::max(position) < ragged->first && header.names.size() <= ragged->second;
}

std::optional<HeaderLine> find_header(std::span<const Line> lines, const Sample& sample, bool must_fit) {
  std::optional<HeaderLine> misfit;
  for (std::size_t i = sample.first_line; i-- > 0;) {
    for (const char separator : {sample.separator, ';', '|', ',', '\t', '\0'}) {
      HeaderLine header{i, separator, names_on(lines[i].text, separator)};
      // COLMAP's "TRACK[]".
      const auto list =
          std::ranges::find_if(header.names, [](const std::string& name) { return name.find("[]") != name.npos; });
      header.ends_in_list = list != header.names.end() && !covers(header.names.size(), sample);
      if (header.ends_in_list) header.names.erase(list, header.names.end());
      const auto position = header.names.size() <= max_fields ? find_position(header.names) : std::nullopt;
      if (!position) continue;
      // A title may mention x, y and z among its words.
      const bool prose = is_void(lines[i].text) || (separator == 0 && std::ranges::min(*position) > 1);
      if (covers(header.names.size(), sample)) return header;
      if ((!prose || header.ends_in_list || std::ranges::min(*position) <= 1) && fits(header, *position, sample))
        return header;
      if (!prose && separator == sample.separator && covers(header.names.size() + 1, sample) &&
          starts_with_index(sample)) {
        header.names.insert(header.names.begin(), "_");
        header.lacks_index = true;
        return header;
      }
      if (!prose && !misfit && find_position(header.names, Naming::known)) misfit = header;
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
    layout.doubts.push_back(cause + "; its columns were named by their values, and --columns can say otherwise");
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
void classify_cells(const Sample& sample, const std::vector<std::string>& names, bool may_skip, TextLayout& layout) {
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
    if (may_skip && name == "_") {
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

/// Brings the sample to the width of its names or, without any, of its shortest rows, where the rows may differ in
/// length.
void even_out(Sample& sample, std::size_t named, bool open_ended, TextLayout& layout) {
  const auto ragged = ragged_widths(sample);
  if (!ragged && !open_ended) return;
  const std::size_t width = named != 0 ? named : ragged->first;
  layout.format.open_ended = open_ended || ragged->second > width;
  if (ragged) {
    layout.format.required = ragged->first;
    std::ranges::move(sample.others, std::back_inserter(sample.rows));
  }
  if (ragged && !open_ended) {
    const std::string outcome = ragged->second > width ? fmt::format("those after the first {} were left out", width)
                                                       : "those that a row lacks are NaN";
    layout.doubts.push_back(fmt::format("its rows have from {} to {} values, and {}; --columns can say otherwise",
                                        ragged->first, ragged->second, outcome));
  }
  for (Row& row : sample.rows) row.resize(width);
}

std::vector<Line> first_lines(HeadLines& head) {
  std::vector<Line> lines;
  for (LinePlace place = head.place(); const auto text = head.next_row(); place = head.place()) {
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

  layout.format.quoted_breaks = sample.separator != 0;

  std::vector<std::string> names = columns;
  const bool skips_rest = names.size() > 1 && names.back() == rest_of_row;
  if (skips_rest) names.pop_back();
  const auto ragged = ragged_widths(sample);
  if (!names.empty() && !covers(names.size(), sample) &&
      (names.size() > (ragged ? ragged->second : sample.rows[0].size()) || !(skips_rest || ragged))) {
    throw Error(R"(--columns names {} columns, but line {} has {} values; "_" skips one, and "..." the rest)",
                names.size(), lines[sample.first_line].place.line, sample.rows[0].size());
  }
  if (header && !header->names.empty()) {
    layout.format.header = trimmed(lines[header->line].text);
    if (names.empty()) names = header->names;
  } else if (names.empty() && sample.rows.empty()) {
    names.assign(axis_names.begin(), axis_names.end());
  } else if (names.empty()) {
    check_unknown_header(std::span(lines).first(first), sample, layout);
  }
  const bool own_header = header && columns.empty();
  if (own_header && header->lacks_index && sample.rows[0][0] != "0") {
    layout.doubts.emplace_back(
        "the header names one column too few, so the first was taken for an index; --columns can say otherwise");
  }
  even_out(sample, names.size(), skips_rest || (own_header && header->ends_in_list), layout);
  classify_cells(sample, names, !columns.empty() || (header && header->lacks_index), layout);
  if (has_index && names.empty()) layout.format.cells[0] = CellKind::skipped;
  layout.format.mark = find_mark(sample, layout);
  return layout;
}

std::vector<std::vector<std::string>> first_text_cells(const InputFile& file, std::size_t count) {
  HeadLines head(file);
  const Sample sample = best_sample(first_lines(head));
  std::vector<std::vector<std::string>> rows;
  for (const Row& row : std::span(sample.rows).first(std::min(count, sample.rows.size())))
    rows.emplace_back(row.begin(), row.end());
  return rows;
}

}  // namespace cloudsieve::formats

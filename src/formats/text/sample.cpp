#include "formats/text/sample.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <map>

#include "formats/conventions.hpp"
#include "formats/limits.hpp"

namespace cloudsieve::formats {
namespace {

constexpr std::size_t sampled_rows = 500;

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
      best = sample;
    }
  }
  for (const auto& [width, sample] : by_width) {
    if (sample.first_line == best.first_line) continue;
    // Above the first row, a line that starts with a word is a title.
    const auto is_row = [&](const Row& row) { return sample.first_line > best.first_line || is_number(row[0]); };
    std::ranges::copy_if(sample.rows, std::back_inserter(best.others), is_row);
  }
  return best;
}

std::size_t filled_width(const Row& row) {
  return std::find_if_not(row.rbegin(), row.rend(), std::mem_fn(&std::string_view::empty)).base() - row.begin();
}

}  // namespace

bool is_words(std::string_view cell) {
  if (is_number(cell) || is_missing(cell)) return false;
  const bool starts_number =
      is_digit(cell[0]) || std::string_view("+-.").find(cell[0]) != cell.npos || cell.starts_with("−");
  return !starts_number || cell.find_first_of(":/_") != cell.npos || std::ranges::count(cell, '-') >= 2;
}

Sample best_sample(std::span<const Line> lines) {
  Sample best{0, lines.size()};
  for (const char separator : separators) {
    if (Sample sample = sample_with(separator, lines); sample.rows.size() > best.rows.size()) best = std::move(sample);
  }
  return best;
}

bool covers(std::size_t count, const Sample& sample) {
  return std::ranges::all_of(sample.rows, [&](const Row& row) {
    return count <= row.size() && std::all_of(row.begin() + count, row.end(), std::mem_fn(&std::string_view::empty));
  });
}

std::optional<std::pair<std::size_t, std::size_t>> ragged_widths(const Sample& sample) {
  if (sample.others.size() < 2) return std::nullopt;
  std::size_t least = sample.rows[0].size();
  std::size_t greatest = 0;
  for (const Row& row : sample.others) least = std::min(least, row.size());
  for (const auto* rows : {&sample.rows, &sample.others}) {
    for (const Row& row : *rows) greatest = std::max(greatest, filled_width(row));
  }
  if (greatest <= least) return std::nullopt;
  const auto share_with_marks = [](const std::vector<Row>& rows, std::size_t column) {
    const auto has_mark = [&](const Row& row) { return row[column].find_first_of(".,") != std::string_view::npos; };
    return static_cast<double>(std::ranges::count_if(rows, has_mark)) / static_cast<double>(rows.size());
  };
  bool any_marks = false;
  for (std::size_t column = 0; column < least; ++column) {
    const double usual = share_with_marks(sample.rows, column);
    if (std::abs(usual - share_with_marks(sample.others, column)) > 0.5) return std::nullopt;
    any_marks = any_marks || usual > 0;
  }
  if (sample.separator == ',' && !any_marks) return std::nullopt;
  return std::pair(least, greatest);
}

}  // namespace cloudsieve::formats

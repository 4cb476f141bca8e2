#include "steps/matrix_file.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/error.hpp"
#include "core/number.hpp"
#include "core/text.hpp"

namespace cloudsieve {
namespace {

constexpr std::size_t max_matrix_bytes = 16384;

std::string text_of(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string text(max_matrix_bytes + 1, '\0');
  stream.read(text.data(), std::ssize(text));
  if (stream) throw Error("it is over {} bytes long, so it is not one matrix", with_commas(max_matrix_bytes));
  if (!stream.eof()) throw Error("{}", std::strerror(errno));
  text.resize(stream.gcount());
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::vector<std::string> cells_in(std::string_view row) {
  std::string line(row.substr(0, row.find('#')));
  std::ranges::replace_if(
      line, [](char letter) { return std::string_view("\t,;[]()\"").find(letter) != std::string::npos; }, ' ');
  std::vector<std::string> cells;
  for (const std::string_view cell : split(line, ' ')) {
    if (!cell.empty()) cells.emplace_back(cell);
  }
  return cells;
}

/// As in "0,5;1" or "0,5 1": a comma between digits, in a row that something else parts.
bool has_decimal_commas(std::string_view text) {
  for (const std::string_view row : split(text, '\n')) {
    std::string line(row.substr(0, row.find('#')));
    std::erase(line, ',');
    const std::size_t cells = cells_in(line).size();
    if (cells >= 4 && cells < cells_in(row).size() && parse_number(cells_in(line)[0])) return true;
  }
  return false;
}

std::vector<double> numbers_in(std::string text) {
  std::ranges::replace(text, '\r', '\n');
  if (has_decimal_commas(text)) std::ranges::replace(text, ',', '.');
  std::vector<double> numbers;
  std::size_t rows = 0;
  bool is_square = true;
  for (const std::string_view row : split(text, '\n')) {
    const std::vector<std::string> cells = cells_in(row);
    if (cells.empty() || (rows == 0 && !parse_number(cells[0]))) continue;
    for (const std::string& cell : cells) {
      const auto number = parse_number(cell);
      if (!number) throw Error(R"("{:.40}" is not a number)", printable(cell));
      numbers.push_back(static_cast<double>(*number));
    }
    ++rows;
    is_square &= cells.size() == 4;
  }
  if ((numbers.size() != 12 && numbers.size() != 16) || (rows > 1 && !is_square)) {
    throw Error("it has {} numbers in {} rows; a matrix is 3 or 4 rows of 4, or all of those in one row",
                numbers.size(), rows);
  }
  return numbers;
}

}  // namespace

std::vector<double> read_matrix(const std::filesystem::path& file) {
  try {
    return numbers_in(text_of(file));
  } catch (const Error& error) {
    throw Error("{}: {}", file.string(), error.what());
  }
}

}  // namespace cloudsieve

#include "formats/text/lines.hpp"

#include <algorithm>
#include <charconv>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/limits.hpp"
#include "formats/reader.hpp"

namespace cloudsieve::formats {

HeadLines::HeadLines(const InputFile& file)
    : head_(file.read_up_to(0, max_text_header_bytes)), is_whole_file_(head_.size() == file.size()) {
  if (head_.starts_with(byte_order_mark)) place_.offset = byte_order_mark.size();
  const std::size_t after_returns = head_.find_first_not_of('\r', head_.find_first_of("\r\n"));
  if (after_returns != std::string::npos && head_[after_returns] != '\n') place_.line_end = '\r';
}

std::optional<std::string_view> HeadLines::next() {
  const std::string_view rest = std::string_view(head_).substr(place_.offset);
  const std::size_t end = rest.find(place_.line_end);
  if (rest.empty() || (end == std::string_view::npos && !is_whole_file_)) return std::nullopt;
  last_ = rest.substr(0, end);
  place_.offset += std::min(last_.size() + 1, rest.size());
  ++place_.line;
  return last_;
}

std::vector<std::string_view> HeadLines::next_words(std::string_view last_line) {
  while (const auto line = next()) {
    std::vector<std::string_view> words;
    for (std::string_view rest = trimmed(*line); !rest.empty(); rest = trimmed(rest.substr(words.back().size()))) {
      words.push_back(rest.substr(0, rest.find_first_of(" \t\r")));
    }
    if (!words.empty()) return words;
  }
  if (is_whole_file_) throw Error("the file ends inside its header, before {}; it is truncated", last_line);
  throw Error("the header has no {} within the limit of {} MiB", last_line, max_text_header_bytes >> 20);
}

void HeadLines::fail(std::string_view cause) const {
  throw Error("line {}: {}: {}", with_commas(place_.line - 1), cause, excerpt(trimmed(last_)));
}

std::uint64_t HeadLines::count(std::string_view word) const {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc() || end != word.data() + word.size()) fail("a count must be a whole number, 0 or more");
  return number;
}

std::size_t Cells::quoted_length() const {
  for (std::size_t i = rest_.find('"', 1); i != std::string_view::npos; i = rest_.find('"', i + 2)) {
    if (!rest_.substr(i + 1).starts_with('"')) return i + 1;
  }
  return 0;
}

std::vector<std::string_view> split_cells(std::string_view line, char separator) {
  std::vector<std::string_view> cells;
  for (Cells rest(line, separator); const auto cell = rest.next();) cells.push_back(*cell);
  return cells;
}

}  // namespace cloudsieve::formats

#include "formats/text/lines.hpp"

#include <algorithm>
#include <charconv>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/limits.hpp"
#include "formats/reader.hpp"

namespace cloudsieve::formats {

namespace {

/// The place after the quote that closes the one at `opening`, or npos.
std::size_t closing_quote(std::string_view text, std::size_t opening) {
  for (std::size_t i = text.find('"', opening + 1); i != text.npos; i = text.find('"', i + 2)) {
    if (!text.substr(i + 1).starts_with('"')) return i + 1;
  }
  return text.npos;
}

}  // namespace

// The separator may not be known yet, so any will do. A quote that does not both start and end a cell, as in 12" pipe,
// is only a letter.
std::size_t row_length(std::string_view text, char line_end) {
  constexpr std::string_view borders = ",;|\t\r\n";
  const auto line_end_after = [&](std::size_t at) { return std::min(text.find(line_end, at), text.size()); };
  std::size_t end = line_end_after(0);
  if (text.starts_with('#')) return end;
  for (std::size_t at = 0; (at = text.substr(0, end).find('"', at)) != text.npos;) {
    const std::size_t before = text.substr(0, at).find_last_not_of(' ');
    if (before != text.npos && borders.find(text[before]) == text.npos) {
      ++at;
      continue;
    }
    at = closing_quote(text.substr(0, max_line_bytes), at);
    if (at <= end) continue;
    if (at == text.npos || (at < text.size() && borders.find(text[at]) == text.npos)) break;
    end = line_end_after(at);
  }
  return end;
}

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

std::optional<std::string_view> HeadLines::next_row() {
  const std::string_view rest = std::string_view(head_).substr(place_.offset);
  const std::string_view row = rest.substr(0, row_length(rest, place_.line_end));
  for (auto lines = std::ranges::count(row, place_.line_end) + 1; lines > 0; --lines) {
    if (!next()) return std::nullopt;
  }
  return row;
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
  const std::size_t end = closing_quote(rest_, 0);
  return end != rest_.npos ? end : 0;
}

std::vector<std::string_view> split_cells(std::string_view line, char separator) {
  std::vector<std::string_view> cells;
  for (Cells rest(line, separator); const auto cell = rest.next();) cells.push_back(*cell);
  return cells;
}

}  // namespace cloudsieve::formats

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/text.hpp"
#include "formats/input_file.hpp"

namespace cloudsieve::formats {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// A place in a text file, at the start of a line.
struct LinePlace {
  std::uint64_t offset = 0;
  std::uint64_t line = 1;
  char line_end = '\n';  ///< '\r' only where that alone ends the lines.
};

/// The length of the row that `text` starts with: its first line, and any more that a cell in quotes runs over.
std::size_t row_length(std::string_view text, char line_end);

/// The lines in a file's first max_text_header_bytes.
class HeadLines {
 public:
  explicit HeadLines(const InputFile& file);

  /// The next whole line, without its end.
  std::optional<std::string_view> next();
  /// As next(), but a cell in quotes may hold line breaks.
  std::optional<std::string_view> next_row();
  /// The words of the next line that has any. Throws if there is none, saying that the header lacks `last_line`.
  std::vector<std::string_view> next_words(std::string_view last_line);

  [[nodiscard]] const LinePlace& place() const { return place_; }
  /// Throws an Error about the line just read.
  [[noreturn]] void fail(std::string_view cause) const;
  /// `word` as a whole number that is not negative.
  [[nodiscard]] std::uint64_t count(std::string_view word) const;

 private:
  std::string head_;
  bool is_whole_file_;
  LinePlace place_;
  std::string_view last_;
};

/// Splits a line at a separator, or at runs of blanks where that is 0. A cell may be in double quotes.
class Cells {
 public:
  Cells(std::string_view line, char separator) : rest_(line), separator_(separator) {}

  /// Without its quotes and the blanks around it. A doubled quote inside is still doubled.
  std::optional<std::string_view> next() {
    const auto pads = [this](char letter) { return letter != separator_ && is_blank(letter); };
    while (!rest_.empty() && pads(rest_.front())) rest_.remove_prefix(1);
    if (ended_ || (separator_ == 0 && rest_.empty())) return std::nullopt;
    const std::size_t quoted = rest_.starts_with('"') ? quoted_length() : 0;
    std::size_t end = quoted;
    if (separator_ == 0) {
      while (end < rest_.size() && !is_blank(rest_[end])) ++end;
    } else {
      while (end < rest_.size() && rest_[end] != separator_) ++end;
    }
    const std::string_view cell = trimmed(rest_.substr(0, end));
    ended_ = end == rest_.size();
    rest_.remove_prefix(ended_ ? end : end + 1);
    return quoted != 0 && quoted == cell.size() ? trimmed(cell.substr(1, quoted - 2)) : cell;
  }

 private:
  /// Up to and with the closing quote; 0 if there is none.
  [[nodiscard]] std::size_t quoted_length() const;

  std::string_view rest_;
  char separator_;
  bool ended_ = false;
};

std::vector<std::string_view> split_cells(std::string_view line, char separator);

}  // namespace cloudsieve::formats

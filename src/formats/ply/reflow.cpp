#include "formats/ply/reflow.hpp"

#include <string>
#include <utility>

#include "formats/limits.hpp"
#include "formats/text/rows.hpp"

namespace cloudsieve::formats::ply {
namespace {

/// Copies a file word by word.
class Reflow {
 public:
  Reflow(const InputFile& file, const LinePlace& start, const InputFile::Append& append, const Progress& progress)
      : file_(file), offset_(start.offset), line_end_(start.line_end), append_(append), progress_(progress) {}

  bool run(std::span<const Element> elements) {
    for (const Element& element : elements) {
      for (std::uint64_t i = 0; i < element.count && !element.properties.empty(); ++i) {
        if (!copy(element)) return false;
      }
    }
    append_(text_);
    return changed_ && next_word().empty();
  }

 private:
  bool copy(const Element& element) {
    const bool starts_line = skip_space();
    // Line ends that were taken out come back between the elements, so that errors name the file's own lines.
    text_.append(std::exchange(lines_, 0), line_end_);
    if (!starts_line) text_ += line_end_;
    for (const Property& property : element.properties) {
      const std::string_view word = next_word();
      const auto length = property.length_type ? count_on(word) : 0;
      if (word.empty() || !length) return false;
      for (std::uint64_t i = 0; i < *length; ++i) {
        if (next_word().empty()) return false;
      }
    }
    const bool broken = lines_ != 0;
    const bool ends_line = skip_space();
    changed_ = changed_ || broken || !ends_line;
    // A line with parts of two elements has lost or gained a value.
    return !broken || (starts_line && ends_line);
  }

  /// Whether a line has ended since the last word.
  bool skip_space() {
    for (; fill() && (is_blank(rest_[0]) || rest_[0] == '\n'); rest_.remove_prefix(1)) {
      if (rest_[0] != line_end_) continue;
      ++lines_;
      line_ended_ = true;
    }
    return line_ended_ || rest_.empty();
  }

  /// Empty at the file's end.
  std::string_view next_word() {
    skip_space();
    line_ended_ = false;
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t\r\n"));
    rest_.remove_prefix(word.size());
    text_.append(word).push_back(' ');
    return word;
  }

  /// Takes whole words, unless one is longer than a line may be.
  bool fill() {
    if (!rest_.empty() || offset_ >= file_.size()) return !rest_.empty();
    append_(std::exchange(text_, {}));
    if (progress_) progress_(static_cast<double>(offset_) / static_cast<double>(file_.size()));
    window_ = file_.read_up_to(offset_, max_line_bytes);
    const std::size_t last_space = window_.find_last_of(" \t\r\n");
    if (offset_ + window_.size() < file_.size() && last_space != window_.npos) window_.resize(last_space + 1);
    offset_ += window_.size();
    rest_ = window_;
    return true;
  }

  const InputFile& file_;
  std::uint64_t offset_;
  char line_end_;
  const InputFile::Append& append_;
  const Progress& progress_;
  std::string window_;
  std::string_view rest_;
  std::string text_;
  std::size_t lines_ = 0;  ///< Line ends that have been read and not yet written.
  bool line_ended_ = true;
  bool changed_ = false;
};

}  // namespace

std::optional<InputFile> reflowed(const InputFile& file, const LinePlace& start, std::span<const Element> elements,
                                  const Progress& progress) {
  bool even = false;
  InputFile copy = InputFile::temporary(
      [&](const InputFile::Append& append) { even = Reflow(file, start, append, progress).run(elements); });
  if (!even) return std::nullopt;
  return copy;
}

}  // namespace cloudsieve::formats::ply

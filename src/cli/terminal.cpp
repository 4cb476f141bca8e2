#include "cli/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

#include "core/error.hpp"
#include "core/text.hpp"

namespace cloudsieve {

ProgressLine::~ProgressLine() {
  if (percent_shown_ >= 0) std::fputs("\r\033[K", stderr);
}

Progress ProgressLine::progress() {
  if (isatty(STDERR_FILENO) == 0) return {};
  return [this](double fraction) {
    if (std::chrono::steady_clock::now() - start_ < std::chrono::milliseconds(300)) return;
    const auto percent = static_cast<int>(100 * fraction);
    if (percent_shown_.exchange(percent) != percent) fmt::print(stderr, "\r\033[K{} {}%", label_, percent);
  };
}

void flush_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw Error("cannot write to standard output");
}

void print_message(std::string_view message) {
  std::string text = "cloudsieve: ";
  for (std::size_t start = 0; start <= message.size();) {
    const std::string_view line = message.substr(start, message.find('\n', start) - start);
    text += printable(line) + '\n';
    start += line.size() + 1;
  }
  std::fputs(text.c_str(), stderr);
}

void print_warnings(std::span<const std::string> warnings) {
  for (const std::string& warning : warnings) print_message("warning: " + warning);
}

}  // namespace cloudsieve

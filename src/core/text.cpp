#include "core/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace cloudsieve {

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return lower;
}

std::string printable(std::string_view text) {
  std::string clean(text);
  std::ranges::replace_if(clean, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, ' ');
  // U+0080 to U+009F are controls too, and one of them starts a terminal's commands.
  for (std::size_t at = 0; (at = clean.find('\xC2', at)) != clean.npos; ++at) {
    if ((clean[at + 1] & 0xE0) == 0x80) clean.replace(at, 2, " ");
  }
  return clean;
}

std::string with_commas(std::uint64_t count) { return fmt::to_string(fmt::group_digits(count)); }

}  // namespace cloudsieve

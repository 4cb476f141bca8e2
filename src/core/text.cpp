#include "core/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace cloudsieve {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return lower;
}

std::string printable(std::string_view text) {
  std::string clean(text);
  std::ranges::replace_if(clean, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, ' ');
  return clean;
}

std::string with_commas(std::uint64_t count) { return fmt::to_string(fmt::group_digits(count)); }

}  // namespace cloudsieve

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cloudsieve {

constexpr bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator);

std::string lower_case(std::string_view text);

/// `text` with a space for each control character.
std::string printable(std::string_view text);

/// 1234567 as "1,234,567".
std::string with_commas(std::uint64_t count);

}  // namespace cloudsieve

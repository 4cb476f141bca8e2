#include "core/number.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <cstdint>

#include "core/text.hpp"

namespace cloudsieve {
namespace {

template <class T>
std::optional<Number> parse_as(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace

std::optional<Number> parse_number(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (const auto number = parse_as<std::int64_t>(text)) return number;
  if (const auto number = parse_as<std::uint64_t>(text)) return number;
  return parse_as<double>(text);
}

std::string to_text(Number number) {
  if (number == std::trunc(number) && std::abs(number) < 0x1p64L) return fmt::format("{:.0f}", number);
  return fmt::to_string(static_cast<double>(number));
}

}  // namespace cloudsieve

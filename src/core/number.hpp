#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cloudsieve {

/// A typed number: exactly any 64-bit integer, such as a time in nanoseconds, and otherwise the nearest double.
using Number = long double;

/// Nothing unless all of `text`, spaces aside, is one finite number.
std::optional<Number> parse_number(std::string_view text);

/// The shortest text that parses back to `number`.
std::string to_text(Number number);

}  // namespace cloudsieve

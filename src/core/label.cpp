#include "core/label.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "core/error.hpp"
#include "core/number.hpp"
#include "core/text.hpp"

namespace cloudsieve {
namespace {

std::uint8_t code_in(std::string_view text) {
  const auto number = parse_number(text);
  if (!number || *number != std::trunc(*number) || *number < 0 || *number > 255)
    throw UsageError(R"("{:.40}" is not a class from 0 to 255; expected CLASS[:FROM,...], such as 7 or 2:0,1)", text);
  return static_cast<std::uint8_t>(*number);
}

}  // namespace

Label parse_label(std::string_view text) {
  const std::size_t colon = text.find(':');
  Label label{code_in(text.substr(0, colon))};
  if (colon == std::string_view::npos) return label;
  for (const std::string_view part : split(text.substr(colon + 1), ',')) label.from.push_back(code_in(part));
  return label;
}

std::string to_text(const Label& label) {
  return fmt::format("{}{}{}", label.code, label.from.empty() ? "" : ":", fmt::join(label.from, ","));
}

}  // namespace cloudsieve

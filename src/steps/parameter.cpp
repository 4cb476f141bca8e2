#include "steps/parameter.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"

namespace cloudsieve {
namespace {

constexpr std::string_view no_classes = "none";

Number number_in(std::string_view text) {
  const auto number = parse_number(text);
  if (!number) throw UsageError(R"("{}" is not a number)", text);
  return *number;
}

bool is_whole(Number number) { return number == std::trunc(number); }

std::vector<Number> numbers_in(const Parameter& parameter, std::string_view text) {
  const auto parts = split(text, ',');
  if (parts.size() > max_list_numbers) throw UsageError("a list may hold at most {} numbers", max_list_numbers);
  if (parameter.counts[0] != 0 && std::ranges::count(parameter.counts, parts.size()) == 0)
    throw UsageError("expected {} numbers with commas between, but there are {}", parameter.counts[0], parts.size());
  std::vector<Number> numbers(parts.size());
  std::ranges::transform(parts, numbers.begin(), number_in);
  return numbers;
}

struct TextOf {
  std::string operator()(std::monostate /*absent*/) const { return ""; }
  std::string operator()(Number number) const { return to_text(number); }
  std::string operator()(const std::string& text) const { return text; }
  std::string operator()(const Bound& bound) const { return to_text(bound); }
  std::string operator()(const Expression& expression) const { return expression.text; }
  std::string operator()(const std::vector<Number>& numbers) const {
    std::string text;
    for (const Number number : numbers) text += (text.empty() ? "" : ",") + to_text(number);
    return numbers.empty() ? std::string(no_classes) : text;
  }
};

}  // namespace

Value parse_value(const Parameter& parameter, std::string_view text) {
  using Type = Parameter::Type;
  switch (parameter.type) {
    case Type::number:
    case Type::deviations: return number_in(text);
    case Type::whole: {
      const Number count = number_in(text);
      if (is_whole(count) && count >= parameter.least && count <= parameter.most) return count;
      throw UsageError("{} must be a whole number from {} to {}", parameter.name, to_text(parameter.least),
                       to_text(parameter.most));
    }
    case Type::length:
      if (static_cast<double>(number_in(text)) <= 0) throw UsageError("a length must be above 0");
      return number_in(text);
    case Type::numbers: return numbers_in(parameter, text);
    case Type::classes: {
      if (lower_case(trimmed(text)) == no_classes) return std::vector<Number>{};
      std::vector<Number> codes = numbers_in(parameter, text);
      if (!std::ranges::all_of(codes, is_whole)) throw UsageError("classes are whole numbers, with commas between");
      return codes;
    }
    case Type::word: {
      const auto choices = split(parameter.words, '|');
      std::string lower = lower_case(trimmed(text));
      if (std::ranges::count(choices, lower) > 0) return lower;
      throw UsageError(R"("{}" is not {})", text, fmt::join(choices, " or "));
    }
    case Type::bound: return parse_bound(text);
    case Type::expression: return Expression{std::string(text), parse_expression(text)};
    default: return std::string(text);
  }
}

std::string to_text(const Value& value) { return std::visit(TextOf{}, value); }

}  // namespace cloudsieve

#include "recipe/step.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "cloud/error.hpp"
#include "cloud/field.hpp"

namespace cloudsieve {
namespace {

std::optional<Number> parse_deviations(std::string_view text) {
  text = trimmed(text);
  if (text.empty()) return 0;
  if (!text.ends_with("sd") || (text[0] != '+' && text[0] != '-')) return std::nullopt;
  const std::string_view size = trimmed(text.substr(1, text.size() - 3));
  const auto number = size.empty() ? 1 : parse_number(size);
  if (!number) return std::nullopt;
  return text[0] == '-' ? -*number : *number;
}

Action parse_range(std::string_view text) {
  // A name may hold colons, so the bounds are split off from the right.
  const std::size_t second = text.rfind(':');
  const std::size_t first = second == std::string_view::npos || second == 0 ? 0 : text.rfind(':', second - 1);
  if (first == std::string_view::npos || first == 0) {
    throw UsageError("expected FIELD:LO:HI, such as z:10:20 or intensity:p5:");
  }
  RangeStep range{std::string(text.substr(0, first)), parse_bound(text.substr(first + 1, second - first - 1)),
                  parse_bound(text.substr(second + 1))};
  return range;
}

constexpr std::array kinds{
    StepKind{"range", "FIELD:LO:HI", "Keep LO <= value <= HI. A bound is empty, a number, p95 or mean+2sd",
             parse_range},
};

}  // namespace

Bound parse_bound(std::string_view text) {
  const std::string lower = lower_case(trimmed(text));
  const std::string_view bound = lower;
  if (bound.empty()) return {};
  if (bound.starts_with('p')) {
    const auto percent = parse_number(bound.substr(1));
    if (!percent || *percent < 0 || *percent > 100)
      throw UsageError(R"("{}" is not a percentile from p0 to p100)", text);
    return {Bound::Kind::percentile, *percent};
  }
  const bool from_mean = bound.starts_with("mean");
  const auto number = from_mean ? parse_deviations(bound.substr(4)) : parse_number(bound);
  if (!number) throw UsageError(R"("{}" is not a bound; write a number such as 12.5, or p95, or mean+2sd)", text);
  return {from_mean ? Bound::Kind::deviations : Bound::Kind::value, *number};
}

std::string to_text(const Bound& bound) {
  switch (bound.kind) {
    case Bound::Kind::open: return "";
    case Bound::Kind::value: return to_text(bound.number);
    case Bound::Kind::percentile: return "p" + to_text(bound.number);
    default:
      if (bound.number == 0) return "mean";
      return fmt::format("mean{}{}sd", bound.number < 0 ? '-' : '+', to_text(std::abs(bound.number)));
  }
}

std::span<const StepKind> step_kinds() { return kinds; }

Step parse_step(std::string_view name, std::string_view argument) {
  const auto* kind = std::ranges::find(kinds, name, &StepKind::name);
  if (kind == kinds.end()) throw UsageError(R"(there is no step "{}")", name);
  try {
    return {kind->parse(argument)};
  } catch (const UsageError& error) {
    throw UsageError("--{} {}: {}", name, argument, error.what());
  }
}

std::string to_text(const Step& step) {
  const auto& range = std::get<RangeStep>(step.action);
  return fmt::format("range {}:{}:{}", range.field, to_text(range.low), to_text(range.high));
}

}  // namespace cloudsieve

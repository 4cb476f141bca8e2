#include "steps/bound.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"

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

KeyRange fixed_keys(const Encoding& encoding, const Bound& low, const Bound& high) {
  KeyRange keys = number_keys(encoding.type);
  if (low.kind == Bound::Kind::value) keys = keys.common(keys_passing(encoding, Side::low, low.number));
  if (high.kind == Bound::Kind::value) keys = keys.common(keys_passing(encoding, Side::high, high.number));
  return keys;
}

KeyRange keys_between(const Encoding& encoding, Number low, Number high) {
  return fixed_keys(encoding, {Bound::Kind::value, low}, {Bound::Kind::value, high});
}

}  // namespace cloudsieve

#include "steps/step.hpp"

#include <algorithm>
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

Step parse_step(std::string_view name, std::string_view argument) {
  const auto kind = std::ranges::find(step_kinds(), name, &StepKind::name);
  if (kind == step_kinds().end()) throw UsageError(R"(there is no step "{}")", name);
  try {
    return {&*kind, std::string(argument), kind->parse(argument)};
  } catch (const UsageError& error) {
    // An expression's message shows the text itself.
    if (name == "where") throw UsageError("--where: {}", error.what());
    throw UsageError("--{} {:.200}: {}", name, argument, error.what());
  }
}

Step range_step(const RangeStep& range) {
  return parse_step("range", fmt::format("{}:{}:{}", range.field, to_text(range.low), to_text(range.high)));
}

Step with_argument(const Step& step, std::string_view argument) {
  Step edited = parse_step(step.kind->name, argument);
  edited.inverted = step.inverted;
  edited.enabled = step.enabled;
  edited.shows_rejected = step.shows_rejected;
  return edited;
}

std::string to_text(const Step& step) {
  return fmt::format("{}{}{}{}{}", step.kind->name, step.argument.empty() ? "" : " ", step.argument,
                     step.inverted ? " invert" : "", step.enabled ? "" : " (off)");
}

bool same_effect(const Step& a, const Step& b) {
  return a.action == b.action && a.inverted == b.inverted && a.enabled == b.enabled;
}

bool looks_at_neighbours(const Action& action) {
  return std::holds_alternative<VoxelStep>(action) || std::holds_alternative<SorStep>(action) ||
         std::holds_alternative<RadiusStep>(action) || std::holds_alternative<HagStep>(action);
}

bool is_pointwise(const Step& step) {
  if (!step.enabled) return true;
  if (const auto* range = std::get_if<RangeStep>(&step.action))
    return !range->low.is_computed() && !range->high.is_computed();
  return !looks_at_neighbours(step.action);
}

}  // namespace cloudsieve

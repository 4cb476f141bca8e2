#include "steps/step.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "steps/settled.hpp"

namespace cloudsieve {
namespace {

std::string_view spanning(std::string_view first, std::string_view last) { return {first.begin(), last.end()}; }

constexpr std::string_view all_defaults = "auto";

/// Those that are left out are empty.
std::vector<std::string_view> named_parts_of(const StepKind& kind, std::string_view argument) {
  std::vector<std::string_view> parts(kind.parameters.size());
  if (lower_case(trimmed(argument)) == all_defaults) return parts;
  for (const std::string_view part : split(argument, kind.separator)) {
    const std::vector<std::string_view> sides = split(part, '=');
    const auto parameter = std::ranges::find(kind.parameters, lower_case(trimmed(sides[0])), &Parameter::name);
    if (sides.size() != 2 || parameter == kind.parameters.end() || trimmed(sides[1]).empty())
      throw UsageError("expected {}, or any of {}", all_defaults, example_of(kind));
    std::string_view& value = parts[parameter - kind.parameters.begin()];
    if (!value.empty()) throw UsageError("{} is given twice", parameter->name);
    value = trimmed(sides[1]);
  }
  return parts;
}

std::string named_argument_of(const StepKind& kind, std::span<const std::string> texts) {
  std::string argument;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (!texts[i].empty()) argument += fmt::format("{}{}={}", kind.separator, kind.parameters[i].name, texts[i]);
  }
  return argument.empty() ? std::string(all_defaults) : argument.substr(1);
}

std::vector<std::string_view> parts_of(const StepKind& kind, std::string_view argument) {
  if (kind.is_named) return named_parts_of(kind, argument);
  const std::span parameters = kind.parameters;
  if (parameters.empty()) {
    if (!argument.empty()) throw UsageError("this step takes no argument");
    return {};
  }
  // An expression or a field's name may hold the separator.
  std::vector<std::string_view> parts = split(argument, kind.separator);
  const std::ptrdiff_t extra = std::ssize(parts) - std::ssize(parameters);
  const bool starts_with_field = parameters[0].type == Parameter::Type::field;
  if (extra > 0 && parameters.back().takes_the_rest()) {
    parts[parameters.size() - 1] = spanning(parts[parameters.size() - 1], parts.back());
    parts.resize(parameters.size());
  } else if (extra > 0 && starts_with_field) {
    parts[0] = spanning(parts[0], parts[extra]);
    parts.erase(parts.begin() + 1, parts.begin() + 1 + extra);
  }
  const bool is_short = parts.size() < parameters.size() && !parameters[parts.size()].is_optional;
  if (is_short || parts.size() > parameters.size() || (starts_with_field && parts[0].empty()))
    throw UsageError("expected {}, such as {}", kind.form, example_of(kind));
  return parts;
}

Bound bound_of(const Step& step, Side side) {
  const auto index = parameter_moving(*step.kind, side);
  if (!index || !step.has(*index)) return {};
  if (const auto value = step.settled ? step.settled->bounds[static_cast<std::size_t>(side)] : std::nullopt)
    return {Bound::Kind::value, *value};
  const Parameter::Type type = step.kind->parameters[*index].type;
  if (type == Parameter::Type::bound) return step.get<Bound>(*index);
  return {type == Parameter::Type::deviations ? Bound::Kind::deviations : Bound::Kind::value, step.get<Number>(*index)};
}

}  // namespace

std::vector<double> Step::numbers(std::size_t parameter) const {
  const auto& list = get<std::vector<Number>>(parameter);
  return {list.begin(), list.end()};
}

const StepKind& step_kind(std::string_view name) {
  const auto kind = std::ranges::find(step_kinds(), name, &StepKind::name);
  if (kind == step_kinds().end()) throw UsageError(R"(there is no step "{}")", name);
  return **kind;
}

Step parse_step(std::string_view name, std::string_view argument) { return parse_step(step_kind(name), argument); }

Step parse_step(const StepKind& kind, std::string_view argument) {
  try {
    Step step{&kind, std::string(argument)};
    for (const std::string_view part : parts_of(kind, argument)) {
      const Parameter& parameter = kind.parameters[step.values.size()];
      step.values.push_back(kind.is_named && part.empty() ? Value{} : parse_value(parameter, part));
    }
    step.values.resize(kind.parameters.size());
    if (kind.check != nullptr) kind.check(step);
    return step;
  } catch (const UsageError& error) {
    // An expression's message has the text on a line of its own.
    if (std::string_view(error.what()).find('\n') != std::string_view::npos)
      throw UsageError("--{}: {}", kind.name, error.what());
    throw UsageError("--{} {:.200}: {}", kind.name, argument, error.what());
  }
}

std::vector<std::string> texts_of(const Step& step) {
  const std::vector<std::string_view> parts = parts_of(*step.kind, step.argument);
  std::vector<std::string> texts(parts.begin(), parts.end());
  texts.resize(step.values.size());
  return texts;
}

std::string argument_of(const StepKind& kind, std::span<const std::string> texts) {
  if (kind.is_named) return named_argument_of(kind, texts);
  while (!texts.empty() && texts.back().empty() && kind.parameters[texts.size() - 1].is_optional)
    texts = texts.first(texts.size() - 1);
  std::string argument;
  for (const std::string& text : texts)
    argument += (&text == texts.data() ? "" : std::string(1, kind.separator)) + text;
  return argument;
}

std::string example_of(const StepKind& kind) {
  std::vector<std::string> texts;
  for (const Parameter& parameter : kind.parameters) texts.emplace_back(parameter.initial);
  return argument_of(kind, texts);
}

Step with_argument(const Step& step, std::string_view argument) {
  Step edited = step;
  edited.values = parse_step(*step.kind, argument).values;
  edited.argument = argument;
  return edited;
}

std::string to_text(const Step& step) {
  std::string text(step.kind->name);
  if (!step.argument.empty()) text += " " + step.argument;
  if (step.inverted) text += " invert";
  if (step.labels.kept) text += " label-kept " + to_text(*step.labels.kept);
  if (step.labels.rejected) text += " label-rejected " + to_text(*step.labels.rejected);
  return step.enabled ? text : text + " (off)";
}

bool same_effect(const Step& a, const Step& b) {
  return a.kind == b.kind && a.values == b.values && a.inverted == b.inverted && a.enabled == b.enabled &&
         a.labels == b.labels;
}

bool same_work(const Step& a, const Step& b) {
  if (a.kind != b.kind) return false;
  for (std::size_t i = 0; i < a.values.size(); ++i) {
    const Parameter& parameter = a.kind->parameters[i];
    if (!parameter.moves && !parameter.only_selects && a.values[i] != b.values[i]) return false;
  }
  return true;
}

Threshold threshold_of(const Step& step) {
  const bool has_field = !step.values.empty() && step.kind->parameters[0].type == Parameter::Type::field;
  return {has_field ? step.get<std::string>(0) : "", bound_of(step, Side::low), bound_of(step, Side::high)};
}

Step range_step(const Threshold& threshold) {
  return parse_step("range", fmt::format("{}:{}:{}", threshold.field, to_text(threshold.low), to_text(threshold.high)));
}

std::optional<std::size_t> parameter_moving(const StepKind& kind, Side side) {
  const auto parameter = std::ranges::find(kind.parameters, std::optional(side), &Parameter::moves);
  if (parameter == kind.parameters.end()) return std::nullopt;
  return parameter - kind.parameters.begin();
}

Reach reach_of(const Step& step) {
  if (!step.enabled) return only_the_point(step);
  if (bound_of(step, Side::low).is_computed() || bound_of(step, Side::high).is_computed()) return the_whole_cloud(step);
  return step.kind->reach(step);
}

}  // namespace cloudsieve

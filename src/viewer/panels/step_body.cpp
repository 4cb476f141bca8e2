#include "viewer/panels/step_body.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numeric>

#include "core/text.hpp"
#include "pipeline/value_text.hpp"
#include "render/palette.hpp"
#include "viewer/tools/step_tools.hpp"
#include "viewer/widgets/class_picker.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

using Type = Parameter::Type;

/// Whether two of these fit on a row.
bool is_short(const Parameter& parameter) {
  return parameter.type <= Type::deviations || parameter.type == Type::bound ||
         (parameter.type == Type::word && !parameter.is_optional);
}

}  // namespace

bool lists_classes(const StepKind& kind) {
  return !kind.parameters.empty() && kind.parameters[0].type == Type::classes;
}

bool says_which_side(const StepKind& kind) {
  const StepTool* tool = tool_for(kind);
  return lists_classes(kind) || (tool != nullptr && tool->has_inside);
}

void StepBody::draw() {
  const StepKind& kind = *step.kind;
  if (const StepTool* tool = tool_for(kind)) return tool->controls(*this);
  if (lists_classes(kind)) return class_list();
  if (kind.parameters.size() == 1 && !is_short(kind.parameters[0])) return argument_box();
  parameters();
}

void StepBody::parameters() {
  const StepKind& kind = *step.kind;
  std::vector<std::string> texts = texts_of(step);
  const bool is_dragged = has_threshold(kind) && step.enabled && threshold_slider(texts);
  if (parameter_rows(texts) || is_dragged) set_argument(argument_of(kind, texts));
  if (has_threshold(kind) && threshold_of(step).field.empty() && !stage().plan().labels.any()) {
    switch_row(name + " red", "Show rejected in red", "It changes only the picture, and not what is saved",
               step.shows_rejected, packed(rejected_colour));
  }
}

void StepBody::set_argument(const std::string& argument) {
  editor.notice.attempt([&] { step = with_argument(step, argument); });
}

void StepBody::argument_box() {
  const auto typed = text_box(name + " argument", step.argument, std::string(step.kind->form), -1);
  tooltip(fmt::format("{}\n{}", step.kind->form, step.kind->help));
  if (typed) set_argument(*typed);
}

bool StepBody::histogram(Handles& handles, const RangeStyle& style) {
  std::optional<KeyRange> zoom = stage().zoom();
  const bool is_dragged = range_slider(name, numbers, handles, zoom, style);
  if (zoom != stage().zoom()) editor.pipeline().zoom_histogram(index, zoom);
  return is_dragged;
}

bool StepBody::threshold_slider(std::vector<std::string>& texts) {
  const Encoding& encoding = numbers.field.encoding;
  const auto [extent, mean, deviation] = numbers.spread;
  const Threshold threshold = threshold_of(with_defaults(step, stage().output().crs));
  const std::array bounds{threshold.low, threshold.high};
  const std::array resolved{numbers.passing.low, numbers.passing.high};
  const std::array moving{parameter_moving(*step.kind, Side::low), parameter_moving(*step.kind, Side::high)};
  Handles handles;
  for (std::size_t side = 0; side < 2; ++side) {
    if (bounds[side].kind == Bound::Kind::value) handles[side] = bounds[side].number;
    if (bounds[side].kind == Bound::Kind::deviations) handles[side] = mean + bounds[side].number * deviation;
    if (bounds[side].kind == Bound::Kind::percentile && !numbers.passing.empty())
      handles[side] = value_of(encoding, resolved[side]);
  }
  const Handles before = handles;
  RangeStyle style{{moving[0].has_value(), moving[1].has_value()}};
  const Labels& labels = stage().plan().labels;
  if (labels.rejected) style.incoming = packed(class_colour(labels.rejected->code));
  if (labels.kept) style.surviving = packed(class_colour(labels.kept->code));
  if (!histogram(handles, style)) return false;

  for (std::size_t side = 0; side < 2; ++side) {
    if (handles[side] == before[side]) continue;
    const Parameter& parameter = step.kind->parameters[*moving[side]];
    std::string& text = texts[*moving[side]];
    // A handle at its end is open, where the parameter can say so.
    const double end = side == 1                       ? value_of(encoding, numbers.extent.high)
                       : parameter.type == Type::whole ? static_cast<double>(parameter.least)
                                                       : value_of(encoding, numbers.extent.low);
    const double value = handles[side].value_or(end);
    if (parameter.type != Type::deviations) {
      text = parameter.type == Type::bound && !handles[side] ? "" : to_text(Number{value});
    } else if (deviation > 0) {
      text = to_text(Number{std::ceil((value - mean) / deviation * 100) / 100});
    }
  }
  return true;
}

bool StepBody::parameter_rows(std::vector<std::string>& texts) {
  const std::span parameters = step.kind->parameters;
  const bool has_slider = has_threshold(*step.kind);
  const float half = share_of_row(2);
  bool edited = false;
  bool is_half_full = false;
  const Step whole = with_defaults(step, stage().output().crs);
  // Beside a threshold, a length that starts a search is dragged only if the last result stays in sight meanwhile.
  const bool drags_lengths = !has_slider || !stage().plan().searched_with.empty();
  const auto has_own_slider = [&](std::size_t i) {
    return whole.has(i) && (parameters[i].usual[1] > 0 || (parameters[i].type == Type::length && drags_lengths));
  };
  // Those that move the threshold stand right under its histogram.
  std::vector<std::size_t> order(parameters.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(order,
                                [&](std::size_t i) { return parameters[i].moves && parameters[i].usual[1] > 0; });
  for (const std::size_t i : order) {
    const Parameter& parameter = parameters[i];
    // A threshold's field is the card's title.
    if (parameter.type == Type::field && has_slider) continue;
    if (has_own_slider(i)) {
      edited |= parameter_slider(parameter, texts[i], whole.number(i));
    } else if (parameter.type == Type::word && parameter.is_optional) {
      bool is_on = step.has(i);
      edited |= switch_row(fmt::format("{} {}", name, parameter.name), parameter.label, parameter.help, is_on);
      texts[i] = is_on ? parameter.words : "";
    } else {
      const bool is_second = is_half_full && is_short(parameter);
      if (is_second) ImGui::SameLine();
      is_half_full = !is_second && is_short(parameter) && i + 1 < parameters.size() && is_short(parameters[i + 1]) &&
                     !has_own_slider(i + 1);
      edited |= parameter_box(parameter, texts[i], is_second || is_half_full ? half : room());
    }
  }
  return edited;
}

bool StepBody::parameter_box(const Parameter& parameter, std::string& value, float width) {
  std::string hint(!parameter.is_optional ? "" : parameter.moves ? "no limit" : parameter.name);
  if (parameter.type != Type::bound) {
    ImGui::AlignTextToFramePadding();
    text(parameter.label, colours::quiet);
    ImGui::SameLine(0, dp(6));
    width -= width_of(parameter.label) + dp(6);
  } else if (numbers.extent.empty() || stage().zoom()) {
    hint = "no limit";
  } else {
    const Key end = parameter.moves == Side::low ? numbers.extent.low : numbers.extent.high;
    hint = fitted_number(value_text(numbers.field.encoding, end), width - 2 * ImGui::GetStyle().FramePadding.x);
  }
  const auto typed = text_box(fmt::format("{} {}", name, parameter.label), value, hint, width);
  tooltip(parameter.help);
  if (!typed) return false;
  if (parameter.type == Type::bound) return editor.notice.attempt([&] { value = to_text(parse_bound(*typed)); });
  value = *typed;
  return true;
}

Scale StepBody::scale_of(const Parameter& parameter) const {
  if (parameter.usual[1] > 0) {
    const auto end = [&](std::size_t side) {
      return in_units_of(stage().output().crs, parameter, parameter.usual[side]);
    };
    return {end(0), end(1), parameter.usual[0] > 0, std::pow(10.0, std::floor(std::log10(end(1))) - 2)};
  }
  const Bounds bounds = editor.pipeline().footprint().bounds.value_or(Bounds{});
  const double across = std::max(glm::distance(vector_of(bounds.min), vector_of(bounds.max)), 1e-6);
  return {across / 1e4, std::max(across / 30, 40 * editor.pipeline().footprint().spacing), true};
}

bool StepBody::parameter_slider(const Parameter& parameter, std::string& value, double number) {
  if (!slider_row(name + " " + lower_case(parameter.label), parameter.label, parameter.help, number,
                  scale_of(parameter)))
    return false;
  value = fmt::format("{:.12g}", parameter.type == Type::whole ? std::round(number) : number);
  return true;
}

/// The list names the classes that the user has decided on. Those that this cloud lacks go the other way.
void StepBody::class_list() {
  const std::vector<ClassCount> present = class_counts(numbers.field.encoding, numbers.extent, numbers.incoming);
  if (present.empty()) return argument_box();
  auto codes = step.get<std::vector<Number>>(0);
  bool edited = false;
  const auto toggle = [&](int code) {
    if (std::erase(codes, code) == 0) codes.push_back(code);
    edited = true;
  };
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, dp(2));
  for (const auto& [code, points] : present) {
    bool ticked = (std::ranges::count(codes, code) > 0) != step.inverted;
    const std::string row = fmt::format("class {}", code);
    const bool pressed = tick_box(row, ticked, packed(class_colour(code)));
    const ImVec2 start(ImGui::GetItemRectMax().x + dp(8), ImGui::GetItemRectMin().y + dp(10));
    ImGui::SameLine(0, 0);
    if (ImGui::InvisibleButton((row + " row").c_str(), {room(), dp(20)}) || pressed) toggle(code);
    const std::string count = with_commas(points);
    ui_report::note(row + " row", class_text(code) + ": " + count);
    draw_class(start, ImGui::GetItemRectMax().x, code, count, ticked ? colours::text : colours::quiet);
  }
  ImGui::PopStyleVar();
  if (switch_row(name + " others", "Keep other classes", "Those that another file has, when these steps run on it",
                 step.inverted)) {
    std::erase_if(codes, [&](Number code) { return std::ranges::count(present, code, &ClassCount::code) == 0; });
    for (const ClassCount& shown : present) toggle(shown.code);
  }
  std::ranges::sort(codes);
  if (edited) set_argument(to_text(Value(codes)));
}

}  // namespace cloudsieve

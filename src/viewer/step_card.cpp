#include "viewer/step_card.hpp"

#include "scene/extremes.hpp"
#include "scene/value_text.hpp"
#include "viewer/range_slider.hpp"
#include "viewer/ui_report.hpp"
#include "viewer/widgets.hpp"

namespace cloudsieve {
namespace {

/// The widgets under a card's title. Each leaves an edit in `argument`, as the command line would have it.
struct Body {
  Workspace& workspace;
  std::string name;  ///< "step 1"
  const Step& step;
  const Numbers::OfStep& numbers;
  std::optional<std::string> argument;

  void operator()(const auto& /*other*/) {
    if (step.kind->argument.empty()) return;
    argument = text_box(name + " argument", step.argument, std::string(step.kind->argument), -1);
    tooltip(fmt::format("{}\n{}", step.kind->argument, step.kind->help));
  }

  void operator()(const RangeStep& range) {
    const Encoding& encoding = numbers.field.encoding;
    const std::array bounds{range.low, range.high};
    const std::array resolved{numbers.passing.low, numbers.passing.high};
    Handles handles;
    for (std::size_t side = 0; side < 2; ++side) {
      if (bounds[side].kind == Bound::Kind::value) handles[side] = bounds[side].number;
      if (bounds[side].is_computed() && !numbers.passing.empty()) handles[side] = value_of(encoding, resolved[side]);
    }
    const Handles before = handles;
    bool edited = step.enabled && range_slider(name, numbers, handles);

    std::array<std::string, 2> texts;
    const float width = share_of_row(2);
    for (std::size_t side = 0; side < 2; ++side) {
      texts[side] = handles[side] == before[side] ? to_text(bounds[side])
                    : handles[side]               ? to_text(*handles[side])
                                                  : "";
      if (side == 1) ImGui::SameLine();
      const std::string end =
          numbers.extent.empty() ? "" : value_text(encoding, side == 0 ? numbers.extent.low : numbers.extent.high);
      const auto typed = text_box(name + (side == 0 ? " low" : " high"), texts[side], end, width);
      tooltip("A number, a percentile such as p95, or mean+2sd. Empty is no limit.");
      if (!typed) continue;
      workspace.attempt([&] {
        texts[side] = to_text(parse_bound(*typed));
        edited = true;
      });
    }
    if (edited) argument = fmt::format("{}:{}:{}", range.field, texts[0], texts[1]);
  }

  void operator()(const SorStep& sor) {
    const auto [extent, mean, deviation] = numbers.spread;
    Handles handles{std::nullopt, mean + sor.deviations * deviation};
    std::optional<std::string> dragged;
    if (step.enabled && range_slider(name, numbers, handles, {false, true}) && deviation > 0) {
      const double limit = handles[1].value_or(value_of(numbers.field.encoding, numbers.extent.high));
      dragged = to_text(std::ceil((limit - mean) / deviation * 100) / 100);
    }
    two_values({"K", "M"}, {"Neighbours to measure to", "Deviations above the mean distance"}, dragged);
  }

  void operator()(const RadiusStep& radius) {
    Handles handles{static_cast<double>(radius.neighbours), std::nullopt};
    const bool dragged = step.enabled && range_slider(name, numbers, handles, {true, false});
    two_values({"R", "N"}, {"The radius", "The least number of other points within it"},
               dragged ? std::optional(to_text(handles[0].value_or(0))) : std::nullopt);
  }

  /// For an argument "A:B" whose B is on the slider.
  void two_values(std::array<const char*, 2> labels, std::array<const char*, 2> tips,
                  const std::optional<std::string>& dragged) {
    const std::size_t colon = step.argument.find(':');
    std::array texts{step.argument.substr(0, colon), dragged.value_or(step.argument.substr(colon + 1))};
    bool edited = dragged.has_value();
    const float width = share_of_row(2) - dp(22);
    for (std::size_t i = 0; i < 2; ++i) {
      if (i == 1) ImGui::SameLine();
      const float start = ImGui::GetCursorPosX();
      ImGui::AlignTextToFramePadding();
      text(labels[i], colours::quiet);
      ImGui::SameLine(start + dp(22));
      const auto typed = text_box(fmt::format("{} {}", name, labels[i]), texts[i], "", width);
      tooltip(tips[i]);
      texts[i] = typed.value_or(texts[i]);
      edited |= typed.has_value();
    }
    if (edited) argument = texts[0] + ":" + texts[1];
  }
};

void fly_to_extreme(Workspace& workspace, const std::string& field, std::size_t end) {
  const FieldExtent extent = field_extent(workspace.scene, field);
  if (extent.keys.empty()) throw Error("no kept point has a value of {}", field);
  const auto& [index, position] = extent.holders[end];
  workspace.fly_to({position[0], position[1], position[2]});
  workspace.notice = {fmt::format("{} is {} at point {}: {:.12g}, {:.12g}, {:.12g}", field,
                                  value_text(extent.field.encoding, end == 0 ? extent.keys.low : extent.keys.high),
                                  index, position[0], position[1], position[2])};
}

void menu(Workspace& workspace, std::size_t index, const std::string& field, std::vector<Step>& steps) {
  if (menu_row("Invert", steps[index].inverted)) steps[index].inverted = !steps[index].inverted;
  if (index > 0 && menu_row("Move up")) std::swap(steps[index], steps[index - 1]);
  if (index + 1 < steps.size() && menu_row("Move down")) std::swap(steps[index], steps[index + 1]);
  if (field.empty()) return;
  ImGui::Separator();
  if (menu_row("Colour by it"))
    workspace.attempt([&] { workspace.scene.set_colouring(field, workspace.scene.is_by_rank()); });
  if (menu_row("Fly to the minimum")) workspace.attempt([&] { fly_to_extreme(workspace, field, 0); });
  if (menu_row("Fly to the maximum")) workspace.attempt([&] { fly_to_extreme(workspace, field, 1); });
}

}  // namespace

void step_card(Workspace& workspace, std::size_t index, std::vector<Step>& steps) {
  Scene& scene = workspace.scene;
  const Step& step = scene.steps()[index];
  const std::string name = fmt::format("step {}", index + 1);
  const Field field = scene.stack().threshold_field(index);
  const auto& arrived = scene.numbers().steps;
  static const Numbers::OfStep not_arrived{};
  const Numbers::OfStep& numbers =
      index < arrived.size() && arrived[index].field == field ? arrived[index] : not_arrived;

  ImGui::PushStyleColor(ImGuiCol_ChildBg, colours::card);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {dp(10), dp(8)});
  ImGui::BeginChild(name.c_str(), {0, 0}, ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_AlwaysUseWindowPadding);
  ImGui::PopStyleColor();
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {dp(6), dp(1)});
  ImGui::Checkbox("##on", &steps[index].enabled);
  ui_report::note(name + " switch");
  tooltip("Switch the step on or off. Off also cancels its work");
  ImGui::SameLine();
  const auto* range = std::get_if<RangeStep>(&step.action);
  const std::string count = &numbers == &not_arrived ? "…" : with_commas(numbers.kept);
  const std::string title =
      fmt::format("{}{}", step.inverted ? "not " : "", range != nullptr ? range->field : step.kind->title);
  bold_text(fitted(title, ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(count.c_str()).x - dp(72)), 15,
            step.enabled ? colours::text : colours::quiet);
  right_text(count, colours::quiet, dp(54));
  ui_report::note(name + " kept", count);
  ImGui::SameLine();
  if (ImGui::Button("…", {dp(22), 0})) ImGui::OpenPopup("menu");
  ui_report::note(name + " menu");
  ImGui::SameLine(0, dp(2));
  const bool removed = ImGui::Button("×", {dp(22), 0});
  ui_report::note(name + " remove");
  tooltip("Remove this step");
  ImGui::PopStyleVar(2);

  if (const auto progress = scene.stack().progress(); progress && index == scene.stack().done()) {
    ImGui::ProgressBar(static_cast<float>(*progress), {-1, dp(4)}, "");
  }
  Body body{workspace, name, step, numbers};
  std::visit(body, step.action);
  if (body.argument) workspace.attempt([&] { steps[index] = with_argument(step, *body.argument); });
  if (ImGui::BeginPopup("menu")) {
    menu(workspace, index, field.name, steps);
    ImGui::EndPopup();
  }
  ImGui::EndChild();
  // Marked rather than erased, so that the later cards still find their steps.
  if (removed) steps[index].kind = nullptr;
}

}  // namespace cloudsieve

#include "viewer/panels/step_card.hpp"

#include "core/text.hpp"
#include "formats/scan_angle.hpp"
#include "pipeline/extremes.hpp"
#include "pipeline/value_text.hpp"
#include "viewer/app/wording.hpp"
#include "viewer/panels/step_body.hpp"
#include "viewer/panels/step_labels.hpp"
#include "viewer/tools/step_tools.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

void fly_to_extreme(const LayerEditor& editor, const std::string& field, std::size_t end) {
  const FieldExtent extent = field_extent(editor.pipeline(), field);
  if (extent.keys.empty()) throw Error("no kept point has a value of {}", field);
  const auto& [index, position] = extent.holders[end];
  // To where single points can be told apart.
  const double spacing = editor.pipeline().footprint().spacing;
  editor.rig.fly_to(editor.layer.placed(vector_of(position)),
                    std::min(editor.rig.camera.distance, spacing > 0 ? 150 * spacing : HUGE_VAL));
  const auto along = [&](std::size_t axis) {
    return coordinate_text(editor.pipeline().stack().schema().columns[axis]->field().encoding,
                           extent.holders[end].position[axis]);
  };
  editor.notice = {fmt::format("{} is {} at point {}: {}, {}, {}", field,
                               value_text(extent.field.encoding, end == 0 ? extent.keys.low : extent.keys.high), index,
                               along(0), along(1), along(2))};
}

void menu(const LayerEditor& editor, std::size_t index, const std::string& field, std::vector<Step>& steps) {
  Step& step = steps[index];
  const bool always_labels = editor.pipeline().stack().stages()[index].plan().spares_unscored;
  if (!always_labels && menu_row("Invert", step.inverted)) step.inverted = !step.inverted;
  if (menu_row("Show rejected in red", step.shows_rejected)) step.shows_rejected = !step.shows_rejected;
  if (index > 0 && menu_row("Move up")) std::swap(step, steps[*(editor.focus.step = index - 1)]);
  if (index + 1 < steps.size() && menu_row("Move down")) std::swap(step, steps[*(editor.focus.step = index + 1)]);
  if (field.empty()) return;
  ImGui::Separator();
  if (menu_row("Colour by it")) editor.notice.attempt([&] { editor.colour_by(field); });
  if (menu_row("Fly to the minimum")) editor.notice.attempt([&] { fly_to_extreme(editor, field, 0); });
  if (menu_row("Fly to the maximum")) editor.notice.attempt([&] { fly_to_extreme(editor, field, 1); });
}

std::string title_of(const Step& step, const Field& slider) {
  std::string field = has_threshold(*step.kind) ? threshold_of(step).field : "";
  if (field == slider.name) field = formats::label_of(slider);
  return fmt::format("{}{}", step.inverted && !says_which_side(*step.kind) ? "not " : "",
                     field.empty() ? step.kind->title : field);
}

/// A list has four decimals, so as to fit a line.
std::string brief_text(Finding finding) {
  if (auto* numbers = std::get_if<std::vector<double>>(&finding.value)) {
    for (double& number : *numbers) number = std::round(number * 1e4) / 1e4 + 0.0;
  }
  return to_text(finding);
}

void show_findings(const std::string& name, const StepKind& kind, Findings findings) {
  if (const StepTool* tool = tool_for(kind); tool != nullptr && tool->shows_findings) findings.values.clear();
  ImGui::PushFont(nullptr, 13);
  for (const Finding& finding : findings.values) {
    wrapped_text(brief_text(finding), colours::quiet);
    ui_report::note(name + " " + finding.key, to_text(finding));
  }
  for (const std::string& warning : findings.warnings) {
    const std::string words = in_window_words(warning);
    wrapped_text(words, colours::accent);
    ui_report::note(name + " warning", words);
  }
  ImGui::PopFont();
}

/// `count` is of the points that the step leaves, or else of those that it labels. Returns whether it is to be removed.
bool title_row(const std::string& name, Step& step, const Field& slider, const std::string& count, bool labels) {
  tick_box(name + " switch", step.enabled);
  tooltip("Switch the step on or off. Off also cancels its work");
  const ImVec2 start(ImGui::GetItemRectMax().x + dp(8), ImGui::GetItemRectMin().y + dp(10));
  const float width = room() - dp(72) - width_of(count);
  ImGui::PushFont(bold_font(), 15);
  text_at(start, fitted(title_of(step, slider), width - dp(labels ? 22 : 6)),
          step.enabled ? colours::text : colours::quiet);
  ImGui::PopFont();
  ui_report::note(name + " title", {start.x, start.y}, {start.x + width, start.y}, title_of(step, slider));
  text_at({start.x + width, start.y}, count, colours::quiet);
  if (labels) draw_icon(Icon::tag, {start.x + width - dp(10), start.y}, dp(13), colours::quiet);
  ui_report::note(name + (labels ? " labelled" : " kept"), count);
  align_right(dp(40));
  if (tool_button(Icon::more, name + " menu", "", {.side = 20})) ImGui::OpenPopup("menu");
  ImGui::SameLine(0, 0);
  return tool_button(Icon::close, name + " remove", "Remove this step", {.side = 20});
}

}  // namespace

void step_card(const LayerEditor& editor, std::size_t index, std::vector<Step>& steps) {
  Pipeline& pipeline = editor.pipeline();
  Step& step = steps[index];
  const std::string name = fmt::format("step {}", index + 1);
  const Field field = pipeline.stack().threshold_field(index);
  const auto& arrived = pipeline.numbers().steps;
  static const Numbers::OfStep not_arrived{};
  const Numbers::OfStep& numbers =
      index < arrived.size() && arrived[index].field == field ? arrived[index] : not_arrived;
  // What stands in the results of a step with no slider, such as one that is off, is of no field.
  const Numbers::OfStep& histograms = field.name.empty() ? not_arrived : numbers;
  const Stage& stage = pipeline.stack().stages()[index];
  const bool labels = stage.plan().classes.has_value();
  const auto counts = labels && &numbers != &not_arrived ? std::optional(count_labelled(stage, numbers)) : std::nullopt;
  const bool is_selected = editor.focus.step == index;
  const bool has_handles = is_selected && shape_of(step, editor.rig.camera.zenith());

  ImGui::PushStyleColor(ImGuiCol_ChildBg, colours::card);
  ImGui::PushStyleColor(ImGuiCol_Border, colours::kept);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {dp(10), dp(8)});
  ImGui::PushStyleVar(ImGuiStyleVar_ChildBorderSize, has_handles ? 1 : 0);
  // Measured even while it is scrolled out of sight, so that it can be scrolled to.
  ImGui::BeginChild(name.c_str(), {ImGui::GetWindowWidth() - ImGui::GetStyle().ScrollbarSize - dp(2), 0},
                    ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_AlwaysAutoResize | ImGuiChildFlags_Borders |
                        ImGuiChildFlags_AlwaysUseWindowPadding);
  ImGui::PopStyleVar(2);
  ImGui::PopStyleColor(2);
  const std::string count =
      &numbers == &not_arrived ? "…" : with_commas(counts ? labelled_points(*counts) : numbers.kept);
  const bool removed = title_row(name, step, field, count, labels);
  if (const auto progress = pipeline.stack().progress(); progress && index == pipeline.stack().done()) {
    const ImVec2 corner = ImGui::GetWindowPos();
    ImGui::GetWindowDrawList()->AddRectFilled(
        {corner.x + dp(10), corner.y + dp(30)},
        {corner.x + dp(10) + std::max(static_cast<float>(*progress), 0.03F) * room(), corner.y + dp(33)}, colours::kept,
        dp(2));
  }
  StepBody{editor, index, name, step, histograms, is_selected}.draw();
  const bool had_labels = step.labels.any();
  label_controls(name, step, pipeline.stack().stages()[index], counts, is_selected);
  const bool begins_labelling = step.enabled && !had_labels && step.labels.any();
  show_findings(name, *step.kind, pipeline.stack().stages()[index].findings());
  // On release, so that a card that opens moves nothing from under a held button.
  if (ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
      ImGui::IsMouseReleased(ImGuiMouseButton_Left))
    editor.focus.step = index;
  if (ImGui::BeginPopup("menu")) {
    menu(editor, index, field.name, steps);
    ImGui::EndPopup();
  }
  ImGui::EndChild();
  if (editor.focus.revealed == index) ImGui::SetScrollHereY(1);
  if (begins_labelling) {
    editor.focus.revealed = index;
    editor.notice.attempt([&] {
      // Only with the step is there sure to be such a field.
      pipeline.set_steps(steps);
      editor.colour_by(std::string(class_field));
    });
  }
  if (!removed) return;
  // Marked rather than erased, so that the later cards still find their steps.
  step.kind = nullptr;
  editor.focus.step.reset();
}

}  // namespace cloudsieve

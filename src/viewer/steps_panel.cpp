#include "viewer/steps_panel.hpp"

#include "cloud/error.hpp"
#include "scene/value_text.hpp"
#include "viewer/range_slider.hpp"
#include "viewer/ui_report.hpp"
#include "viewer/widgets.hpp"

namespace cloudsieve {
namespace {

/// Draws one step's widgets and edits the step.
struct Card {
  std::string name;  ///< "step 1"
  const Numbers::OfStep& numbers;
  std::optional<std::string>& problem;

  void operator()(RangeStep& range) const {
    const Encoding& encoding = numbers.field.encoding;
    const std::array bounds{&range.low, &range.high};
    const std::array resolved{numbers.passing.low, numbers.passing.high};
    Handles handles;
    for (std::size_t side = 0; side < 2; ++side) {
      if (bounds[side]->kind == Bound::Kind::value) handles[side] = bounds[side]->number;
      if (bounds[side]->is_computed() && !numbers.passing.empty()) handles[side] = value_of(encoding, resolved[side]);
    }
    const Handles before = handles;
    range_slider(name, numbers, handles);

    const float width = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
    for (std::size_t side = 0; side < 2; ++side) {
      if (handles[side] != before[side])
        *bounds[side] = handles[side] ? Bound{Bound::Kind::value, *handles[side]} : Bound{};
      if (side == 1) ImGui::SameLine();
      const std::string end =
          numbers.extent.empty() ? "" : value_text(encoding, side == 0 ? numbers.extent.low : numbers.extent.high);
      const auto typed = text_box(name + (side == 0 ? " low" : " high"), to_text(*bounds[side]), end, width);
      tooltip("A number, a percentile such as p95, or mean+2sd. Empty is no limit.");
      try {
        if (typed) *bounds[side] = parse_bound(*typed);
      } catch (const Error& error) {
        problem = error.what();
      }
    }
  }
};

/// Returns false if the step is to be removed.
bool card(std::size_t index, Step& step, const Numbers::OfStep& numbers, std::optional<std::string>& problem) {
  const std::string name = fmt::format("step {}", index + 1);
  ImGui::PushStyleColor(ImGuiCol_ChildBg, colours::card);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {dp(10), dp(8)});
  ImGui::BeginChild(name.c_str(), {0, 0}, ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_AlwaysUseWindowPadding);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  bold_text(fitted(std::get<RangeStep>(step.action).field, dp(150)));
  right_text(with_commas(numbers.kept), colours::quiet, dp(28));
  ImGui::SameLine();
  const bool removed = ImGui::SmallButton("×");
  ui_report::note(name + " remove");
  tooltip("Remove this step");
  std::visit(Card{name, numbers, problem}, step.action);
  ImGui::EndChild();
  return !removed;
}

}  // namespace

void steps_panel(Scene& scene) {
  const Numbers& numbers = scene.numbers();
  const Numbers::OfStep not_arrived{};
  std::optional<std::string> problem;
  std::vector<Step> steps;
  for (std::size_t i = 0; i < scene.steps().size(); ++i) {
    Step step = scene.steps()[i];
    const bool arrived = i < numbers.steps.size() && numbers.steps[i].field == scene.stack().threshold_field(i);
    if (card(i, step, arrived ? numbers.steps[i] : not_arrived, problem)) steps.push_back(std::move(step));
  }
  if (button("Add step", "Keep a range of any field", -1)) ImGui::OpenPopup("fields");
  if (ImGui::BeginPopup("fields")) {
    for (const Field& field : scene.stack().schema().fields()) {
      if (menu_row(field.name)) steps.push_back({RangeStep{field.name}});
    }
    ImGui::EndPopup();
  }
  scene.set_steps(std::move(steps));
  if (problem) throw Error("{}", *problem);
}

}  // namespace cloudsieve

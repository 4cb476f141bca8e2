#include "viewer/panels/align_card.hpp"

#include <glm/geometric.hpp>

#include "core/rigid.hpp"
#include "pipeline/value_text.hpp"
#include "viewer/panels/comparing_cards.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

/// The reach goes further than other lengths do: a rough start may be off by a good part of the cloud.
void settings(StepBody& body) {
  const std::span parameters = body.step.kind->parameters;
  const Bounds bounds = body.editor.pipeline().footprint().bounds.value_or(Bounds{});
  const double across = std::max(glm::distance(vector_of(bounds.min), vector_of(bounds.max)), 1e-6);
  double reach = body.step.number(0);
  bool is_whole = body.step.has(1);
  bool edited = slider_row(body.name + " reach", parameters[0].label, parameters[0].help, reach,
                           {across / 1e4, across / 4, true});
  edited |= switch_row(body.name + " whole", parameters[1].label, parameters[1].help, is_whole);
  const std::array texts{fmt::format("{:.12g}", reach), std::string(is_whole ? parameters[1].words : "")};
  if (edited) body.set_argument(argument_of(*body.step.kind, texts));
}

void outcome_row(const StepBody& body, const Findings& findings) {
  const bool has_converged = number_in(findings, "converged") == 1;
  const char* words = !findings.moves ? "Converging…" : has_converged ? "Converged" : "Not converged";
  const ImU32 colour = !findings.moves ? colours::quiet : has_converged ? colours::kept : colours::problem;
  const ImVec2 start(ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y + dp(10));
  ImGui::GetWindowDrawList()->AddCircleFilled({start.x + dp(4), start.y}, dp(4), colour);
  text_at({start.x + dp(14), start.y}, words, colour);
  ImGui::Dummy({1, dp(20)});
  ui_report::note(body.name + " outcome", words);
  align_right(dp(20));
  if (tool_button(Icon::copy, body.name + " copy", "Copy this step's matrix",
                  {.enabled = findings.moves.has_value(), .side = 20}))
    ImGui::SetClipboardText(matrix_file_text(findings.moves.value_or(identity)).c_str());
}

/// They keep their places while there is no result, so that the cards beneath do too.
void figures(const StepBody& body, const Findings& findings) {
  const auto row = [&](const char* key, const char* label, const char* tip, const auto& text_of) {
    const double number = number_in(findings, key).value_or(NAN);
    const std::string value = std::isnan(number) ? "–" : text_of(number);
    text(label, colours::quiet);
    tooltip(tip);
    right_text(value, colours::text);
    ui_report::note(body.name + " " + label, value);
  };
  const auto length = [&](double value) {
    return rounded_text(value, std::max(value, body.step.number(0) / 10)) + unit_of(body.editor.layer, 0);
  };
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, dp(3));
  row("rms", "RMS", "Of the distances to the reference's nearest points, within reach. Sparse points raise it", length);
  row("overlap", "Overlap", "The share of the points that have one of the reference within reach",
      [](double share) { return fmt::format("{:.1f}%", 100 * share); });
  row("shift", "Shift", "How far it moves the middle of what the two share", length);
  row("degrees", "Turn", "", [](double degrees) { return fmt::format("{:.3f}°", degrees); });
  ImGui::PopStyleVar();
}

}  // namespace

void align_controls(StepBody& body) {
  settings(body);
  if (!body.step.enabled) return;
  const Findings findings = body.stage().findings();
  ImGui::PushFont(nullptr, 13);
  outcome_row(body, findings);
  figures(body, findings);
  ImGui::PopFont();
}

}  // namespace cloudsieve

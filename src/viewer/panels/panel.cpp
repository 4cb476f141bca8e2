#include "viewer/panels/panel.hpp"

#include "core/text.hpp"
#include "pipeline/value_text.hpp"
#include "viewer/panels/bars.hpp"
#include "viewer/panels/frames_panel.hpp"
#include "viewer/panels/layer_list.hpp"
#include "viewer/panels/step_card.hpp"
#include "viewer/panels/step_menu.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

void draw_name(const Layer& layer) {
  const CoordinateSystem& crs = layer.pipeline->crs();
  ImGui::PushFont(bold_font(), 17);
  text(fitted(layer.name(), room()));
  ImGui::PopFont();
  ui_report::note("name", layer.name());
  tooltip(layer.name());
  if (crs.name().empty()) return;
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - dp(3));
  ImGui::PushFont(nullptr, 13);
  text(fitted(crs.name(), room()), colours::quiet);
  ImGui::PopFont();
  ui_report::note("crs", crs.name());
  tooltip(crs.name());
}

std::string corners_text(const Schema& schema, const Bounds& bounds) {
  const auto along = [&](std::size_t axis) {
    const Encoding& encoding = schema.columns[axis]->field().encoding;
    return coordinate_text(encoding, bounds.min[axis]) + " to " + coordinate_text(encoding, bounds.max[axis]);
  };
  return fmt::format("x  {}\ny  {}\nz  {}", along(0), along(1), along(2));
}

void draw_part(const Subset& subset, Detail detail) {
  const std::string all = with_commas(subset.source_points());
  text(fmt::format("These numbers are of a part of {}", all), colours::accent);
  ui_report::note("subset", all);
  tooltip(
      "Not all fit in memory. Counts, histograms and neighbours are of those that do. Save takes every point through "
      "the steps.");
  if (!subset.atlas) return;
  constexpr std::array states{"Filling in the view…", "Zoom in for full density", "The view is at full density",
                              "Undo Apply to let the detail follow the view"};
  text(states[static_cast<std::size_t>(detail)], colours::quiet);
  ui_report::note("detail", states[static_cast<std::size_t>(detail)]);
}

void draw_numbers(const Layer& layer) {
  Pipeline& pipeline = *layer.pipeline;
  const std::uint64_t points = pipeline.cloud().header().size;
  const Numbers& numbers = pipeline.numbers();
  bold_text(with_commas(numbers.kept), 30);
  ui_report::note("kept", with_commas(numbers.kept));
  const double share = points > 0 ? static_cast<double>(numbers.kept) / static_cast<double>(points) : 0;
  progress_bar(share);
  text(fmt::format("kept of {}", with_commas(points)), colours::quiet);
  right_text(fmt::format("{:.1f}%", 100 * share), colours::quiet);
  if (const Subset* subset = subset_of(pipeline.cloud().header())) draw_part(*subset, layer.detail);
  const std::string box = numbers.bounds ? size_text(*numbers.bounds, decimals_of(layer)) : "none";
  text("Box", colours::quiet);
  std::string with_units = box;
  if (numbers.bounds) {
    if (unit_of(layer, 1) != unit_of(layer, 2)) with_units.insert(box.rfind(" ×"), unit_of(layer, 1));
    with_units += unit_of(layer, 2);
  }
  right_text(with_units, colours::accent);
  ui_report::note("box", box);
  if (numbers.bounds) tooltip(corners_text(pipeline.stack().schema(), *numbers.bounds));
}

void draw_steps(const LayerEditor& editor) {
  Pipeline& pipeline = editor.pipeline();
  std::vector<Step> steps = pipeline.steps();
  for (std::size_t i = 0; i < steps.size(); ++i) step_card(editor, i, steps);
  // A new card takes a few frames to find its height, so it stays in sight until the user does something.
  if (ImGui::GetIO().MouseWheel != 0 || ImGui::IsAnyMouseDown()) editor.focus.revealed.reset();
  std::erase_if(steps, [](const Step& step) { return step.kind == nullptr; });
  editor.notice.attempt([&] { pipeline.set_steps(std::move(steps)); });
  if (pipeline.steps().empty()) {
    wrapped_text(pipeline.can_undo()
                     ? "The steps so far are applied, and Undo brings them back. Add a step to sieve further."
                     : "Every point is kept. Add a step to sieve them.",
                 colours::quiet);
  }
}

/// Returns whether Apply was pressed.
bool draw_actions(const LayerEditor& editor) {
  Pipeline& pipeline = editor.pipeline();
  const float apply_width = dp(76);
  if (main_button("Add step", room() - apply_width - ImGui::GetStyle().ItemSpacing.x)) ImGui::OpenPopup("add");
  if (ImGui::IsPopupOpen("add"))
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMin().y - dp(6)}, ImGuiCond_Always, {0, 1});
  if (ImGui::BeginPopup("add")) {
    step_menu(editor);
    ImGui::EndPopup();
  }
  ImGui::SameLine();
  const bool can_apply = !pipeline.stack().progress() && (!pipeline.steps().empty() || editor.layer.is_moved()) &&
                         !editor.layer.frame && pipeline.cloud().can_apply();
  return button("Apply", "Make the kept points the cloud, so that sliders and colours span only them", apply_width,
                can_apply);
}

}  // namespace

float panel_width() { return std::round(dp(336)); }

void draw_panel(Workspace& workspace) {
  const ImVec2 end(panel_width(), ImGui::GetIO().DisplaySize.y - status_bar_height());
  begin_bar("panel", {0, toolbar_height()}, end, colours::panel, {14, 12});
  if (const LayerPtr preview = workspace.opener.preview()) {
    draw_name(*preview);
    wrapped_text("These are some of the points. The steps come once all are read.", colours::quiet);
  } else if (workspace.has_cloud()) {
    ImGui::BeginDisabled(!workspace.is_ready());
    draw_layer_list(workspace.document, workspace.focus, workspace.rig, workspace.prompt, workspace.flip);
    const LayerEditor editor = workspace.editor();
    draw_name(editor.layer);
    draw_numbers(editor.layer);
    draw_file_list(editor, workspace.opener);
    const bool is_played = workspace.playback && &workspace.playback->layer() == &editor.layer;
    draw_frame_choices(editor, is_played ? &*workspace.playback : nullptr, workspace.opener);
    heading("STEPS");
    // The scrollbar lies in the margin, so that the cards keep their width.
    ImGui::BeginChild("steps",
                      {room() + ImGui::GetStyle().ScrollbarSize + dp(2), -ImGui::GetFrameHeightWithSpacing() - dp(2)});
    draw_steps(editor);
    ui_report::note(
        "steps", ImGui::GetWindowPos(),
        {ImGui::GetWindowPos().x + ImGui::GetWindowWidth(), ImGui::GetWindowPos().y + ImGui::GetWindowHeight()});
    ImGui::EndChild();
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + dp(2));
    if (draw_actions(editor)) workspace.apply();
    ImGui::EndDisabled();
  } else {
    bold_text("cloudsieve", 17);
    wrapped_text("Open a point cloud, drag a threshold, and save exactly what you see.", colours::quiet);
  }
  ImGui::End();
  if (const auto why = take_refusal()) workspace.notice = {*why, Notice::Kind::problem};
}

}  // namespace cloudsieve

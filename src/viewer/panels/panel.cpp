#include "viewer/panels/panel.hpp"

#include "core/text.hpp"
#include "pipeline/value_text.hpp"
#include "viewer/panels/bars.hpp"
#include "viewer/panels/new_steps.hpp"
#include "viewer/panels/step_card.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

constexpr std::size_t clouds_in_sight = 5;

void draw_name(const Table& header) {
  ImGui::PushFont(bold_font(), 17);
  text(fitted(header.name, room()));
  ImGui::PopFont();
  ui_report::note("name", header.name);
  tooltip(header.name);
  if (header.crs.name().empty()) return;
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - dp(3));
  ImGui::PushFont(nullptr, 13);
  text(fitted(header.crs.name(), room()), colours::quiet);
  ImGui::PopFont();
  ui_report::note("crs", header.crs.name());
  tooltip(header.crs.name());
}

void draw_numbers(Pipeline& pipeline) {
  const std::uint64_t points = pipeline.cloud().header().size;
  const Numbers& numbers = pipeline.numbers();
  bold_text(with_commas(numbers.kept), 30);
  ui_report::note("kept", with_commas(numbers.kept));
  const double share = points > 0 ? static_cast<double>(numbers.kept) / static_cast<double>(points) : 0;
  progress_bar(share);
  text(fmt::format("kept of {}", with_commas(points)), colours::quiet);
  right_text(fmt::format("{:.1f}%", 100 * share), colours::quiet);
  if (const Subset* subset = subset_of(pipeline.cloud().header())) {
    text(fmt::format("An even subset of {}", with_commas(subset->source_points())), colours::accent);
    ui_report::note("subset", with_commas(subset->source_points()));
    tooltip("Not all fit in memory. Save still takes every point through thresholds, crops and transforms.");
  }
  const std::string box = numbers.bounds ? size_text(*numbers.bounds) : "none";
  text("Box", colours::quiet);
  right_text(box + (numbers.bounds ? unit_of(pipeline) : ""), colours::accent);
  ui_report::note("box", box);
  if (numbers.bounds) {
    const auto& [min, max] = *numbers.bounds;
    tooltip(fmt::format("x  {:.12g} to {:.12g}\ny  {:.12g} to {:.12g}\nz  {:.12g} to {:.12g}", min[0], max[0], min[1],
                        max[1], min[2], max[2]));
  }
}

void close_cloud(Workspace& workspace, std::size_t index) {
  Session session = workspace.session();
  session.files.erase(session.files.begin() + static_cast<std::ptrdiff_t>(index));
  std::erase(session.hidden, index);
  for (std::size_t& hidden : session.hidden) hidden -= hidden > index ? 1 : 0;
  workspace.open(std::move(session), true);
}

void cloud_row(Workspace& workspace, std::size_t index, const Part& part) {
  const std::string name = fmt::format("cloud {}", index + 1);
  std::vector<std::size_t> hidden = workspace.pipeline().stack().hidden();
  bool is_shown = std::erase(hidden, index) == 0;
  if (tick_box(name, is_shown)) {
    if (!is_shown) hidden.insert(std::ranges::lower_bound(hidden, index), index);
    workspace.attempt([&] { workspace.pipeline().hide(hidden); });
  }
  tooltip("A hidden cloud is neither drawn nor saved");
  const std::string count = with_commas(part.size);
  const ImVec2 start(ImGui::GetItemRectMax().x + dp(8), ImGui::GetItemRectMin().y + dp(10));
  const float width = room() - dp(50) - width_of(count);
  text_at(start, fitted(part.name, width - dp(8)), is_shown ? colours::text : colours::quiet);
  text_at({start.x + width, start.y}, count, colours::quiet);
  if (workspace.files.empty()) return;
  align_right(dp(20));
  if (tool_button(Icon::close, name + " close", "Close " + part.name, {.side = 20}))
    workspace.attempt([&] { close_cloud(workspace, index); });
}

void draw_clouds(Workspace& workspace) {
  const std::vector<Part>& parts = workspace.pipeline().cloud().header().parts;
  if (workspace.files.size() < 2 && parts.empty()) return;
  heading("CLOUDS");
  if (!workspace.files.empty()) {
    if (const auto way = segments("", {"Together", "As frames"}, workspace.playback ? 1 : 0)) {
      Session session = workspace.session();
      session.frame = *way == 1 ? std::optional<std::size_t>(0) : std::nullopt;
      session.hidden.clear();
      workspace.attempt([&] { workspace.open(std::move(session), true); });
    }
  }
  if (parts.empty()) return;
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, dp(3));
  ImGui::BeginChild("clouds", {0, dp(23) * static_cast<float>(std::min(parts.size(), clouds_in_sight))});
  for (std::size_t i = 0; i < parts.size(); ++i) cloud_row(workspace, i, parts[i]);
  ImGui::EndChild();
  ImGui::PopStyleVar();
}

void draw_steps(Workspace& workspace) {
  Pipeline& pipeline = workspace.pipeline();
  std::vector<Step> steps = pipeline.steps();
  for (std::size_t i = 0; i < steps.size(); ++i) step_card(workspace, i, steps);
  // A new card takes a few frames to find its height, so it stays in sight until the user does something.
  if (ImGui::GetIO().MouseWheel != 0 || ImGui::IsAnyMouseDown()) workspace.revealed.reset();
  std::erase_if(steps, [](const Step& step) { return step.kind == nullptr; });
  workspace.attempt([&] { pipeline.set_steps(std::move(steps)); });
  if (pipeline.steps().empty()) wrapped_text("Every point is kept. Add a step to sieve them.", colours::quiet);
}

void draw_actions(Workspace& workspace) {
  Pipeline& pipeline = workspace.pipeline();
  const float apply_width = dp(76);
  if (main_button("Add step", room() - apply_width - ImGui::GetStyle().ItemSpacing.x)) ImGui::OpenPopup("add");
  if (ImGui::IsPopupOpen("add"))
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMin().y - dp(6)}, ImGuiCond_Always, {0, 1});
  if (ImGui::BeginPopup("add")) {
    new_step_menu(workspace);
    ImGui::EndPopup();
  }
  ImGui::SameLine();
  const bool can_apply =
      !pipeline.stack().progress() && !pipeline.steps().empty() && !workspace.playback && pipeline.cloud().can_apply();
  if (button("Apply", "Make the kept points the cloud, so that sliders and colours span only them", apply_width,
             can_apply))
    workspace.attempt([&] { workspace.history.apply(); });
}

}  // namespace

float panel_width() { return std::round(dp(336)); }

void draw_panel(Workspace& workspace) {
  const ImVec2 end(panel_width(), ImGui::GetIO().DisplaySize.y - status_bar_height());
  begin_bar("panel", {0, toolbar_height()}, end, colours::panel, {14, 12});
  if (&workspace.shown() != &workspace.pipeline()) {
    draw_name(workspace.shown().cloud().header());
    wrapped_text("These are the first few points. The steps come once all are read.", colours::quiet);
  } else if (workspace.has_cloud()) {
    ImGui::BeginDisabled(!workspace.is_ready());
    draw_name(workspace.pipeline().cloud().header());
    draw_numbers(workspace.pipeline());
    draw_clouds(workspace);
    heading("STEPS");
    // The scrollbar lies in the margin, so that the cards keep their width.
    ImGui::BeginChild("steps",
                      {room() + ImGui::GetStyle().ScrollbarSize + dp(2), -ImGui::GetFrameHeightWithSpacing() - dp(2)});
    draw_steps(workspace);
    ui_report::note(
        "steps", ImGui::GetWindowPos(),
        {ImGui::GetWindowPos().x + ImGui::GetWindowWidth(), ImGui::GetWindowPos().y + ImGui::GetWindowHeight()});
    ImGui::EndChild();
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + dp(2));
    draw_actions(workspace);
    ImGui::EndDisabled();
  } else {
    bold_text("cloudsieve", 17);
    wrapped_text("Open a point cloud, drag a threshold, and save exactly what you see.", colours::quiet);
  }
  ImGui::End();
  if (const auto typed = take_refused_number())
    workspace.notice = {fmt::format(R"("{}" is not a number)", *typed), Notice::Kind::problem};
}

}  // namespace cloudsieve

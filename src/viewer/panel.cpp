#include "viewer/panel.hpp"

#include "recipe/recipe.hpp"
#include "scene/value_text.hpp"
#include "viewer/steps_panel.hpp"
#include "viewer/ui_report.hpp"
#include "viewer/widgets.hpp"

namespace cloudsieve {
namespace {

constexpr ImGuiWindowFlags fixed =
    ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing;

void draw_numbers(Scene& scene) {
  const Table& header = scene.cloud().header();
  const Numbers& numbers = scene.numbers();
  const float width = ImGui::GetContentRegionAvail().x;
  bold_text(fitted(header.name, width * 0.85F), 17);
  tooltip(header.name);
  if (!header.crs.empty()) text(fitted(header.crs, width), colours::quiet);

  bold_text(with_commas(numbers.kept), 30);
  ui_report::note("kept", with_commas(numbers.kept));
  const float share = header.size > 0 ? static_cast<float>(numbers.kept) / static_cast<float>(header.size) : 0;
  ImGui::ProgressBar(share, {-1, dp(4)}, "");
  text(fmt::format("kept of {}", with_commas(header.size)), colours::quiet);
  right_text(fmt::format("{:.1f}%", 100 * share), colours::quiet);
  const std::string box = numbers.bounds ? size_text(*numbers.bounds) : "none";
  text("Box", colours::quiet);
  right_text(box, colours::accent);
  ui_report::note("box", box);
  if (numbers.bounds) {
    const auto& [min, max] = *numbers.bounds;
    tooltip(fmt::format("x  {:.12g} to {:.12g}\ny  {:.12g} to {:.12g}\nz  {:.12g} to {:.12g}", min[0], max[0], min[1],
                        max[1], min[2], max[2]));
  }
}

void draw_actions(Workspace& workspace) {
  Scene& scene = workspace.scene;
  History& history = workspace.history;
  const bool is_ready = !scene.stack().progress();
  const float width = share_of_row(3);
  if (button("Apply", "Make the kept points the cloud, so that sliders and colours span only them", width,
             is_ready && !scene.steps().empty())) {
    workspace.attempt([&] { history.apply(); });
  }
  ImGui::SameLine();
  if (button("Undo", "Ctrl+Z", width, history.can_undo())) workspace.attempt([&] { history.undo(); });
  ImGui::SameLine();
  if (button("Redo", "Ctrl+Shift+Z", width, history.can_redo())) workspace.attempt([&] { history.redo(); });

  if (button("Save…", "Write the kept points to a file (Ctrl+S)", width, is_ready))
    workspace.wants_to_save = Saved::points;
  ImGui::SameLine();
  if (button("Recipe…", "Save the steps, for --recipe", width)) workspace.wants_to_save = Saved::recipe;
  ImGui::SameLine();
  if (button("Command", "Copy the command line that writes these points", width)) {
    const std::string command = workspace.command + flags_of(scene.all_steps());
    ImGui::SetClipboardText(command.c_str());
    workspace.notice = {"Copied: " + command};
  }
}

void draw_legend(Scene& scene) {
  const Palette& palette = palette_for(scene.colouring());
  row_label("");
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const float step = ImGui::GetContentRegionAvail().x / palette.size();
  for (std::size_t i = 0; i < palette.size(); ++i) {
    const float x = start.x + step * static_cast<float>(i);
    ImGui::GetWindowDrawList()->AddRectFilled({x, start.y}, {x + step, start.y + dp(7)},
                                              IM_COL32(palette[i][0], palette[i][1], palette[i][2], 255));
  }
  const auto [low, high] = scene.numbers().colour_range;
  ImGui::BeginGroup();
  ImGui::Dummy({0, dp(3)});
  ImGui::PushFont(nullptr, 13);
  const bool by_rank = scene.colouring().kind == Paint::Kind::rank;
  text(by_rank ? "p0" : rounded_text(low, 10 * (high - low)), colours::quiet);
  right_text(by_rank ? "p100" : rounded_text(high, 10 * (high - low)), colours::quiet);
  ImGui::PopFont();
  ImGui::EndGroup();
}

void draw_look(Workspace& workspace) {
  Scene& scene = workspace.scene;
  Look& look = workspace.look;
  row_label("Colour");
  std::optional<std::string> chosen;
  if (ImGui::BeginCombo("##colour", scene.colouring().name.c_str(), ImGuiComboFlags_HeightLarge)) {
    if (scene.cloud().header().colour && menu_row("rgb", scene.colouring().kind == Paint::Kind::rgb)) chosen = "rgb";
    for (const Field& field : scene.stack().final_schema().fields()) {
      if (menu_row(field.name, field.name == scene.colouring().name)) chosen = field.name;
    }
    ImGui::EndCombo();
  } else {
    ui_report::note("colour", scene.colouring().name);
  }
  if (chosen) workspace.attempt([&] { scene.set_colouring(*chosen, scene.is_by_rank()); });
  bool by_rank = scene.colouring().kind == Paint::Kind::rank;
  if (by_rank || scene.colouring().kind == Paint::Kind::scalar) {
    draw_legend(scene);
    row_label("");
    if (ImGui::Checkbox("by rank", &by_rank))
      workspace.attempt([&] { scene.set_colouring(scene.colouring().name, by_rank); });
    ui_report::note("by rank");
    tooltip("Give each part of the colour map as many points, which makes a skewed field readable");
  }

  row_label("Point size");
  ImGui::SliderFloat("##size", &look.point_scale, 0.25F, 4, "%.2f",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  row_label("Lighting");
  ImGui::SliderFloat("##lighting", &look.eye_dome, 0, 3, "%.2f", ImGuiSliderFlags_AlwaysClamp);
  tooltip("Eye-dome lighting darkens what lies behind its neighbours");
  row_label("Draw");
  for (const auto& [name, raster] : {std::pair{"splat", Raster::splat}, {"points", Raster::points}}) {
    if (ImGui::RadioButton(name, look.raster == raster)) look.raster = raster;
    ui_report::note(name);
    tooltip(raster == Raster::splat ? "The compute rasteriser" : "GL_POINTS, straight from the VBOs");
    ImGui::SameLine();
  }
  ImGui::Checkbox("box", &look.box);
}

void draw_status(const Workspace& workspace) {
  const std::string_view mode = name_of(workspace.scene.cloud().engine().device->mode());
  ImGui::Separator();
  bold_text(mode, 15, colours::kept);
  ui_report::note("mode", mode);
  ImGui::SameLine();
  text(fitted(workspace.device_name, ImGui::GetContentRegionAvail().x - dp(72)), colours::quiet);
  right_text(fmt::format("{:.1f} ms", workspace.frame_milliseconds), colours::text);
  tooltip("The last frame in which something changed: filter, box, histograms, draw and shade");
}

}  // namespace

float panel_width() { return std::round(dp(336)); }

void draw_panel(Workspace& workspace) {
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize({panel_width(), ImGui::GetIO().DisplaySize.y});
  ImGui::Begin("panel", nullptr, fixed | ImGuiWindowFlags_NoScrollWithMouse);
  draw_numbers(workspace.scene);
  ImGui::BeginChild("body", {0, -ImGui::GetTextLineHeightWithSpacing() - ImGui::GetStyle().ItemSpacing.y});
  heading("STEPS");
  steps_panel(workspace);
  draw_actions(workspace);
  heading("LOOK");
  draw_look(workspace);
  ImGui::EndChild();
  draw_status(workspace);
  ImGui::End();
}

void draw_overlay(Workspace& workspace) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({window.x, 0}, ImGuiCond_Always, {1, 0});
  ImGui::Begin("views", nullptr, fixed | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoBackground);
  for (const auto& [name, view] :
       {std::pair{"3D", View::iso}, {"Top", View::top}, {"Front", View::front}, {"Side", View::side}}) {
    if (button(name, "")) workspace.look_from(view);
    ImGui::SameLine(0, dp(4));
  }
  if (button("Fit",
             "Frame the kept points (F)\nDrag to orbit, right-drag to pan, scroll to zoom\nF12 saves a screenshot"))
    workspace.fit();
  ImGui::End();

  Notice& notice = workspace.notice;
  if (!notice.is_problem && std::chrono::steady_clock::now() - notice.time > std::chrono::seconds(4))
    notice.text.clear();
  if (notice.text.empty()) return;
  ImGui::SetNextWindowPos({(panel_width() + window.x) / 2, window.y - dp(20)}, ImGuiCond_Always, {0.5F, 1});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, dp(6));
  ImGui::Begin("notice", nullptr, fixed | ImGuiWindowFlags_AlwaysAutoResize);
  ImGui::PushTextWrapPos(std::min(dp(640), window.x - panel_width() - dp(120)));
  text(notice.text, notice.is_problem ? colours::problem : colours::text);
  ImGui::PopTextWrapPos();
  ui_report::note("notice", notice.text);
  if (notice.is_problem) {
    ImGui::SameLine();
    if (ImGui::SmallButton("×") || ImGui::IsKeyPressed(ImGuiKey_Escape)) notice = {};
  }
  ImGui::End();
  ImGui::PopStyleVar();
}

}  // namespace cloudsieve

#include <filesystem>

#include "pipeline/boxes.hpp"
#include "viewer/app/command_text.hpp"
#include "viewer/app/remarks.hpp"
#include "viewer/dialogs/save_dialog.hpp"
#include "viewer/panels/bars.hpp"
#include "viewer/panels/new_steps.hpp"
#include "viewer/widgets/widgets.hpp"

namespace cloudsieve {
namespace {

/// Below this width, in dp, even Open, Save and Look lose their labels.
constexpr float narrow_width = 720;

struct ToolButton {
  Icon icon;
  const char* name;
  const char* tip;
  Tool tool = Tool::inspect;
  const char* step = nullptr;  ///< If there is one, the button adds it and takes up no tool.
  bool starts_group = false;
};

constexpr auto tools = std::to_array<ToolButton>({
    {Icon::inspect, "Inspect", "Click a point to read its fields (I)", Tool::inspect},
    {Icon::distance, "Distance", "Measure between two points (M)", Tool::distance},
    {Icon::angle, "Angle", "Measure the angle at the second of three points (N)", Tool::angle},
    {Icon::volume, "Volume", "Measure the cut and fill of a pile or a pit (V)", Tool::volume},
    {Icon::profile, "Profile", "Show a section beneath the plan, and fix classes in it (X)", Tool::section},
    {Icon::align, "Align", "Move this layer onto another: by handles, by picked pairs, and closely (G)", Tool::align},
    {.icon = Icon::crop, .name = "Crop", .tip = "Cut with a box along the axes", .step = "crop", .starts_group = true},
    {.icon = Icon::box, .name = "Box", .tip = "Cut with a box that can be turned", .step = "box"},
    {.icon = Icon::slab, .name = "Slab", .tip = "Cut a thin section", .step = "slab"},
    {Icon::lasso, "Lasso", "Cut along an outline that you draw (L)", Tool::lasso},
});

bool is_wide() { return ImGui::GetIO().DisplaySize.x >= dp(narrow_width); }

bool begin_menu(const char* name, bool opens, ImVec2 place) {
  if (opens) ImGui::OpenPopup(name);
  if (!ImGui::IsPopupOpen(name)) return false;
  ImGui::SetNextWindowPos(place);
  ImGui::SetNextWindowSizeConstraints({dp(260), 0}, {dp(480), FLT_MAX});
  return ImGui::BeginPopup(name);
}

void copy_filter_command(Workspace& workspace) {
  const Layer& layer = workspace.current();
  workspace.notice = copy_command(filter_command(layer, suggested_path(layer, Dialog::save_points, /*all_frames=*/true),
                                                 suggested_path(layer, Dialog::save_boxes, /*all_frames=*/true)));
}

void file_buttons(Workspace& workspace) {
  const ImVec2 below(ImGui::GetCursorScreenPos().x, toolbar_height());
  if (tool_button(Icon::open, "Open", "Point clouds, a folder of frames, a session or a recipe (Ctrl+O)",
                  {.labelled = is_wide()}))
    workspace.prompt.dialog = Dialog::open;
  ImGui::SameLine(0, 0);
  if (begin_menu("recent", tool_button(Icon::down, "Recent", "Recent files"), below)) {
    if (menu_row("Add a layer…", false, "Ctrl+L")) workspace.prompt.dialog = Dialog::add_layer;
    if (menu_row("Add files to this layer…", false, "Ctrl+Shift+O")) workspace.prompt.dialog = Dialog::add_files;
    if (workspace.is_ready() && workspace.has_files() && menu_row("Name this layer's columns…"))
      workspace.notice.attempt([&] { ask_for_columns(workspace.current(), workspace); });
    if (menu_row("The sample valley")) workspace.notice.attempt([&] { workspace.open_paths({"sample"}); });
    if (!workspace.preferences.recent.empty()) heading("RECENT");
    recent_rows(workspace, workspace.preferences.recent.size());
    ImGui::EndPopup();
  }
  ImGui::SameLine(0, dp(2));
  const ImVec2 below_save(ImGui::GetCursorScreenPos().x, toolbar_height());
  const bool opens = tool_button(Icon::save, "Save", "The points, a raster, the recipe, the session or a picture",
                                 {.labelled = is_wide(), .enabled = workspace.is_ready()});
  if (begin_menu("save", opens, below_save)) {
    if (menu_row("Points…", false, "Ctrl+S")) workspace.prompt.dialog = Dialog::save_points;
    if (cluster_column(workspace.current().pipeline->stack().final_schema()) && menu_row("Boxes…"))
      workspace.prompt.dialog = Dialog::save_boxes;
    if (menu_row("Raster…")) workspace.prompt.dialog = Dialog::save_raster;
    tooltip("Terrain, surface, canopy height, density or intensity, as a GeoTIFF");
    if (menu_row("Picture…", false, "Ctrl+P")) workspace.prompt.dialog = Dialog::save_picture;
    if (menu_row("Recipe…")) workspace.prompt.dialog = Dialog::save_recipe;
    tooltip("The steps alone, to run on other files");
    if (menu_row("Matrix…")) workspace.prompt.dialog = Dialog::save_matrix;
    tooltip("All that has moved the layer since it was read, as four rows of four numbers");
    if (workspace.has_files()) {
      if (menu_row("Session…", false, "Ctrl+Shift+S")) workspace.prompt.dialog = Dialog::save_session;
      tooltip("Every layer's files and steps, the camera and the look");
      ImGui::Separator();
      if (menu_row("Copy as a command")) workspace.notice.attempt([&] { copy_filter_command(workspace); });
    }
    ImGui::EndPopup();
  }
}

void history_buttons(Workspace& workspace) {
  const History& history = workspace.document.history;
  if (tool_button(Icon::undo, "Undo", "Undo (Ctrl+Z)", {.enabled = workspace.is_ready() && history.can_undo()}))
    workspace.undo();
  ImGui::SameLine(0, dp(2));
  if (tool_button(Icon::redo, "Redo", "Redo (Ctrl+Shift+Z)", {.enabled = workspace.is_ready() && history.can_redo()}))
    workspace.redo();
}

/// They have labels if those fit in `width`.
void tool_buttons(Workspace& workspace, float width) {
  for (const ToolButton& button : tools)
    width -= tool_button_width(button.name, {.labelled = true}) + dp(button.starts_group ? 15 : 2);
  Tool& held = workspace.focus.tool;
  for (const ToolButton& button : tools) {
    if (button.starts_group) divider();
    if (!button.starts_group && &button != tools.data()) ImGui::SameLine(0, dp(2));
    const bool is_held = button.step == nullptr && held == button.tool;
    if (!tool_button(button.icon, button.name, button.tip, {width >= 0, is_held, workspace.is_ready()})) continue;
    held = is_held ? Tool::inspect : button.tool;
    if (button.step != nullptr) workspace.notice.attempt([&] { add_new_step(workspace.editor(), button.step); });
  }
}

}  // namespace

float toolbar_height() { return std::round(dp(42)); }

bool recent_rows(Workspace& workspace, std::size_t most) {
  const auto recent = workspace.preferences.recent;
  bool chosen = false;
  for (const auto& paths : std::span(recent).first(std::min(most, recent.size()))) {
    const std::filesystem::path first = paths[0];
    const std::string name = (first.has_filename() ? first : first.parent_path()).filename();
    if (menu_row(fitted(name, dp(280)), false, paths.size() > 1 ? fmt::format("and {} more", paths.size() - 1) : ""))
      chosen = workspace.notice.attempt([&] { workspace.open_paths(paths); });
    tooltip(paths[0]);
  }
  return chosen;
}

void draw_toolbar(Workspace& workspace) {
  const float width = ImGui::GetIO().DisplaySize.x;
  begin_bar("toolbar", {0, 0}, {width, toolbar_height()}, colours::bar, {8, 7});
  file_buttons(workspace);
  divider();
  history_buttons(workspace);
  divider();
  const ToolStyle look{is_wide(), workspace.shows_look_panel};
  const float ending = tool_button_width("Look", look) + dp(2) + tool_button_width("Help", {});
  tool_buttons(workspace, room() - ending - dp(12));
  align_right(ending);
  if (tool_button(Icon::look, "Look", "Colours, points, lighting and labels", look))
    workspace.shows_look_panel = !workspace.shows_look_panel;
  ImGui::SameLine(0, dp(2));
  if (tool_button(Icon::help, "Help", "The mouse and the keys (F1)")) workspace.prompt.dialog = Dialog::shortcuts;
  ImGui::GetWindowDrawList()->AddRectFilled({0, toolbar_height() - 1}, {width, toolbar_height()}, colours::line);
  ImGui::End();
}

}  // namespace cloudsieve

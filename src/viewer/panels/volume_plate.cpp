#include "viewer/panels/volume_plate.hpp"

#include "pipeline/value_text.hpp"
#include "pipeline/volume_text.hpp"
#include "viewer/app/command_text.hpp"
#include "viewer/app/wording.hpp"
#include "viewer/tools/volume_tool.hpp"
#include "viewer/widgets/colour_bar.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

constexpr float plate_width = 280;
constexpr float label_width = 78;

void remark(const std::string& name, std::string_view message, ImU32 colour) {
  std::string words = in_window_words(message);
  if (!words.empty()) words[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(words[0])));
  ImGui::PushFont(nullptr, 13);
  wrapped_text(words, colour);
  ImGui::PopFont();
  ui_report::note(name, words);
}

void draw_start(const LayerEditor& editor) {
  bold_text("New volume", 15);
  if (editor.rig.camera.up_axis != Up::z) {
    return remark("volume problem", "a volume is measured along z, which is not up here; turn the cloud first",
                  colours::accent);
  }
  wrapped_text("Draw round the pile or the pit, on the ground beside it.", colours::quiet);
  const bool has_others = !editor.layer.volumes.empty();
  const float width = share_of_row(has_others ? 2 : 1);
  if (button("Whole layer", "With no outline", width)) editor.notice.attempt([&] { add_volume(editor, {}); });
  if (!has_others) return;
  ImGui::SameLine();
  if (button("Cancel", "", width)) editor.focus.adds_volume = false;
}

/// Returns whether it is to be deleted.
bool draw_title(const LayerEditor& editor, MarkedVolume& marked) {
  const std::vector<MarkedVolume>& volumes = editor.layer.volumes;
  constexpr ToolStyle small{.side = 24};
  const float buttons = (volumes.size() > 1 ? 3.0F : 2.0F) * (std::round(dp(small.side)) + dp(2));
  if (const auto name = text_box("volume name", marked.name, "", room() - buttons); name && !name->empty())
    marked.name = *name;
  if (volumes.size() > 1) {
    ImGui::SameLine(0, dp(2));
    if (tool_button(Icon::down, "volume list", "The layer's other volumes", small)) ImGui::OpenPopup("volumes");
  }
  if (ImGui::BeginPopup("volumes")) {
    for (std::size_t i = 0; i < volumes.size(); ++i) {
      if (menu_row(fitted(volumes[i].name, dp(plate_width)), i == editor.focus.volume)) editor.focus.volume = i;
    }
    ImGui::EndPopup();
  }
  ImGui::SameLine(0, dp(2));
  if (tool_button(Icon::plus, "volume add", "Draw another", small)) editor.focus.adds_volume = true;
  ImGui::SameLine(0, dp(2));
  return tool_button(Icon::bin, "volume delete", "Delete this volume", small);
}

/// The mean height of the outline's corners, or the foot of the layer.
double level_for(const VolumeSpec& spec, const VolumeMap& map) {
  double sum = 0;
  for (const auto& [x, y] : spec.outline) sum += map.place_at({x, y}).z;
  const double level = spec.outline.empty() ? map.level : sum / static_cast<double>(spec.outline.size());
  const double step = round_step(spec.cell / 20);
  return tidy_length(std::round(level / step) * step);
}

void draw_base_layer(const Layers& layers, const Layer& own, MarkedVolume& marked) {
  const Layer* base = find_layer(layers, marked.base_layer);
  row_label("Layer", label_width);
  if (!begin_choice("volume layer", base != nullptr ? base->name() : "Closed")) return;
  for (const LayerPtr& layer : layers) {
    if (layer.get() != &own && menu_row(fitted(layer->name(), dp(360)), layer.get() == base))
      marked.base_layer = layer->id;
  }
  ImGui::EndPopup();
}

void draw_base(const Layers& layers, const LayerEditor& editor, MarkedVolume& marked, const VolumeMap& map) {
  VolumeSpec& spec = marked.spec;
  const Layer& layer = editor.layer;
  row_label("Base", label_width);
  const auto chosen = segments("volume base ", {"Rim", "Level", "Layer"}, static_cast<std::size_t>(spec.base));
  if (chosen && static_cast<Base>(*chosen) == Base::surface && layers.size() < 2) {
    editor.notice = {"Add the other survey as a layer first (Ctrl+L)"};
  } else if (chosen) {
    spec.base = static_cast<Base>(*chosen);
    spec.level = spec.base == Base::level ? level_for(spec, map) : 0;
    marked.base_layer = spec.base == Base::surface ? layers[layers[0].get() == &layer ? 1 : 0]->id : 0;
  }
  if (spec.base == Base::surface) draw_base_layer(layers, layer, marked);
  if (spec.base != Base::level) return;
  const Bounds bounds = layer.placed(framed_bounds(*layer.pipeline, layer.pipeline->numbers().bounds));
  const double low = bounds.min[2];
  const double high = std::max(bounds.max[2], low + spec.cell);
  if (slider_row("volume level", "Height", "Of the base", spec.level,
                 {low, high, false, round_step((high - low) / 500)}))
    spec.level = tidy_length(spec.level);
}

void draw_cells(const Layer& layer, VolumeSpec& spec) {
  const double usual = usual_cell(layer);
  if (slider_row("volume cell", "Cell", "The side of the cells whose mean heights are compared", spec.cell,
                 {usual / 2, 20 * usual, true}))
    spec.cell = tidy_length(spec.cell);
  if (slider_row("volume fill", "Close gaps", "Empty cells this near to data are interpolated", spec.fill,
                 {0, 50 * usual, false, usual}))
    spec.fill = tidy_length(spec.fill);
}

void draw_figures(const Volume& volume, double reach) {
  const VolumeUnits units(volume.difference.crs);
  const Palette& palette = palette_of(ColourMap::balance);
  const auto row = [](const char* label, const char* tip, const std::string& figure, ImU32 colour, bool is_main) {
    ImGui::PushFont(is_main ? bold_font() : nullptr, 0);
    text(label, is_main ? colours::text : colours::quiet);
    tooltip(tip);
    right_text(figure, colour);
    ImGui::PopFont();
    ui_report::note(fmt::format("volume {}", label), figure);
  };
  row("Cut", "What lies above the base", quantity_text(volume.above, units.volume), packed(palette[200]), true);
  row("Fill", "The room beneath the base", quantity_text(volume.below, units.volume), packed(palette[55]), true);
  row("Net", "Cut less fill", quantity_text(volume.net(), units.volume), colours::text, false);
  if (const double factor = units.cubic_metres.value_or(1); factor != 1)
    row("Net in metres", "", quantity_text(factor * volume.net(), "m³"), colours::text, false);
  row("Area", "Of the cells that were compared", quantity_text(volume.area, units.area), colours::text, false);
  row("No data", "Area that lacks a height or a base. It is left out, not counted as zero",
      quantity_text(volume.area_unmatched, units.area), volume.area_unmatched > 0 ? colours::accent : colours::text,
      false);
  const std::string end = rounded_text(reach, 10 * reach) + (units.height.empty() ? "" : " ") + units.height;
  colour_bar("volume range", palette, "-" + end, "+" + end);
  if (!units.cubic_metres) remark("volume units", "in the file's own units, which it does not state", colours::quiet);
  for (const std::string& warning : volume.warnings) remark("volume warning", warning, colours::accent);
}

void draw_saving(Workspace& workspace, const MarkedVolume& marked) {
  const float width = (room() - std::round(dp(24)) - 2 * ImGui::GetStyle().ItemSpacing.x) / 2;
  if (button("GeoTIFF…", "Save the height above the base", width)) workspace.prompt.dialog = Dialog::save_difference;
  ImGui::SameLine();
  if (button("CSV…", "Save the figures of all the layer's volumes", width))
    workspace.prompt.dialog = Dialog::save_volumes;
  ImGui::SameLine();
  if (!tool_button(Icon::copy, "volume copy", "Copy as a command", {.enabled = workspace.has_files(), .side = 24}))
    return;
  workspace.notice.attempt(
      [&] { workspace.notice = copy_command(volume_command(workspace.document.layers, workspace.current(), marked)); });
}

void draw_volume(Workspace& workspace, const LayerEditor& editor) {
  std::vector<MarkedVolume>& volumes = editor.layer.volumes;
  const std::size_t index = editor.focus.volume = std::min(editor.focus.volume, volumes.size() - 1);
  MarkedVolume& marked = volumes[index];
  const bool deletes = draw_title(editor, marked);
  if (const VolumeMap* map = workspace.volumes.find(editor.layer, index)) {
    const VolumeSpec before = marked.spec;
    draw_base(workspace.document.layers, editor, marked, *map);
    draw_cells(editor.layer, marked.spec);
    if (!editor.notice.attempt([&] { marked.spec.check(); })) marked.spec = before;
    ImGui::Separator();
    if (const auto& volume = map->live.volume()) {
      draw_figures(*volume, map->reach);
      draw_saving(workspace, marked);
    } else if (!map->live.problem().empty()) {
      remark("volume problem", map->live.problem(), colours::problem);
    }
  }
  if (deletes) volumes.erase(volumes.begin() + static_cast<std::ptrdiff_t>(index));
}

}  // namespace

void draw_volume_plate(Workspace& workspace) {
  if (!workspace.is_ready() || workspace.focus.tool != Tool::volume) return;
  const LayerEditor editor = workspace.editor();
  const Viewport& viewport = workspace.rig.viewport;
  const ImVec2 corner(viewport.max().x - dp(12), viewport.min().y + dp(54));
  begin_plate("volume", corner, {1, 0}, {12, 11}, dp(plate_width), viewport.max().y - corner.y - dp(12));
  draws_volume(editor.layer, editor.focus) ? draw_start(editor) : draw_volume(workspace, editor);
  ImGui::End();
}

}  // namespace cloudsieve

#include "viewer/panels/look_panel.hpp"

#include "document/settings.hpp"
#include "pipeline/value_text.hpp"
#include "viewer/panels/bars.hpp"
#include "viewer/panels/field_order.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

constexpr float label_width = 78;

/// A swatch for each map; the one in use is outlined.
void colour_maps(Layer& layer) {
  const std::vector<std::string> names = choices_in(colour_map_names);
  const Palette& current = palette_for(layer);
  const ImVec2 size(std::floor(share_of_row(static_cast<int>(names.size()) - 1)), std::round(dp(20)));
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  for (std::size_t map = 1; map < names.size(); ++map) {
    if (map > 1) ImGui::SameLine();
    if (ImGui::InvisibleButton(names[map].c_str(), size)) layer.colour_map = static_cast<ColourMap>(map);
    ui_report::note("map " + names[map]);
    const Palette& palette = palette_of(static_cast<ColourMap>(map));
    const ImVec2 min = ImGui::GetItemRectMin();
    const auto columns = static_cast<int>(size.x);
    for (int column = 0; column < columns; ++column) {
      const Rgba colour = palette[column * 255 / std::max(columns - 1, 1)];
      const float x = min.x + static_cast<float>(column);
      canvas.AddRectFilled({x, min.y}, {x + 1, min.y + size.y}, packed(colour));
    }
    if (palette == current || ImGui::IsItemHovered()) {
      canvas.AddRect({min.x - dp(2), min.y - dp(2)}, {min.x + size.x + dp(2), min.y + size.y + dp(2)},
                     palette == current ? colours::text : colours::hover, dp(3), 0, dp(1.5F));
    }
    tooltip(names[map]);
  }
}

void colour_range(Pipeline& pipeline) {
  ColourRange range = pipeline.colour_range().value_or(pipeline.numbers().colour_range);
  bool is_automatic = !pipeline.colour_range();
  bool changed = switch_row("automatic range", "Automatic range",
                            "Span the kept values, less the cloud's outer 0.5% at each end", is_automatic);
  const Encoding& encoding = pipeline.colouring().columns[0]->field().encoding;
  const float width = share_of_row(2);
  for (std::size_t end = 0; end < 2; ++end) {
    if (end == 1) ImGui::SameLine();
    const std::string rounded = rounded_text(range[end], range[1] - range[0], grid_decimals(encoding));
    auto value = static_cast<double>(parse_number(rounded).value_or(range[end]));
    if (!number_box(end == 0 ? "colour low" : "colour high", value, width)) continue;
    range[end] = value;
    changed = true;
    is_automatic = false;
  }
  std::ranges::sort(range);
  if (changed) pipeline.set_colour_range(is_automatic ? std::nullopt : std::optional(range));
}

void float_row(const char* label, const char* tip, float& value, std::array<float, 2> limits, bool is_logarithmic) {
  double edited = std::round(value * 100.0) / 100;
  if (slider_row(label, label, tip, edited, {limits[0], limits[1], is_logarithmic, 0.05}))
    value = std::clamp(static_cast<float>(edited), limits[0], limits[1]);
}

void colour_section(const LayerEditor& editor) {
  Pipeline& pipeline = editor.pipeline();
  const Paint::Kind kind = pipeline.colouring().kind;
  bold_text("COLOUR", 12, colours::quiet);
  colour_choice(editor);
  if (editor.rig.subject.size() > 1) tint_swatches(editor.layer.tint);
  if (editor.layer.tint != Tint::none) return;
  if (kind == Paint::Kind::rgb)
    float_row("Brightness", "Lifts a dark scan's colours; the file is not changed", editor.layer.brightness,
              brightness_limits, true);
  if (kind != Paint::Kind::scalar && kind != Paint::Kind::rank) return;
  colour_maps(editor.layer);
  bool by_rank = kind == Paint::Kind::rank;
  if (switch_row("by rank", "By rank", "Give each part of the map as many points, which makes a skewed field readable",
                 by_rank))
    editor.notice.attempt([&] { pipeline.set_colouring(pipeline.colouring().name, by_rank); });
  if (kind == Paint::Kind::scalar) colour_range(pipeline);
}

void points_section(Look& look, const Layers& layers) {
  heading("POINTS");
  float_row("Size", "At 1, points just close the surface", look.point_scale, point_scale_limits, true);
  float_row("Lighting", "Eye-dome lighting darkens what lies behind its neighbours", look.eye_dome, eye_dome_limits,
            false);
  const bool has_normals = std::ranges::any_of(layers, [](const LayerPtr& layer) { return !layer->normals().empty(); });
  ImGui::BeginDisabled(!has_normals && !look.shaded);
  switch_row("shaded", "Shade by normals",
             has_normals ? "Light each point as the surface faces" : "Add the step Normals first", look.shaded);
  ImGui::EndDisabled();
  switch_row("smooth", "Smooth", "Blend the points of each pixel, so that nothing shimmers", look.smooth);
  ImGui::BeginDisabled(look.smooth);
  row_label("Draw by", label_width);
  if (const auto raster = segments("", {"Splat", "GL points"}, look.smooth ? 0 : static_cast<std::size_t>(look.raster)))
    look.raster = static_cast<Raster>(*raster);
  ImGui::EndDisabled();
}

void scene_section(Look& look, CameraRig& rig) {
  heading("SCENE");
  row_label("Backdrop", label_width);
  if (const auto background = segments("", {"Dark", "Light"}, static_cast<std::size_t>(look.background)))
    look.background = static_cast<Background>(*background);
  row_label("Up axis", label_width);
  if (const auto up = segments("up ", choices_in(up_names), static_cast<std::size_t>(rig.camera.up_axis))) {
    rig.camera.up_axis = static_cast<Up>(*up);
    rig.look_from(View::iso);
  }
  const auto has_clusters = [](const LayerPtr& layer) {
    return cluster_column(layer->pipeline->stack().final_schema()) != nullptr;
  };
  if (std::ranges::any_of(rig.subject, has_clusters)) {
    text("Boxes round clusters", colours::quiet);
    if (const auto style =
            segments("boxes ", {"None", "Aligned", "Upright"}, static_cast<std::size_t>(look.cluster_boxes)))
      look.cluster_boxes = static_cast<BoxStyle>(*style);
  }
  switch_row("ghost", "Ghost of the whole cloud", "Faintly, behind the kept points", look.ghost);
  switch_row("show box", "Bounding box", "", look.box);
  ImGui::BeginDisabled(!look.box);
  switch_row("show dimensions", "Its dimensions", "", look.dimensions);
  ImGui::EndDisabled();
  switch_row("show legend", "Legend", "", look.legend);
  switch_row("show axes", "Axes", "", look.axes);
  switch_row("show scale bar", "Scale bar", "In perspective it is true at the distance of the last zoom or focus",
             look.scale_bar);
}

}  // namespace

float look_panel_width() { return std::round(dp(264)); }

void tint_swatches(Tint& tint) {
  const std::vector<std::string> names = choices_in(tint_names);
  const ImVec2 size(std::floor(share_of_row(static_cast<int>(names.size()) - 1)), ImGui::GetFrameHeight());
  for (std::size_t i = 1; i < names.size(); ++i) {
    const auto own = static_cast<Tint>(i);
    if (i > 1) ImGui::SameLine();
    if (ImGui::InvisibleButton(names[i].c_str(), size)) tint = tint == own ? Tint::none : own;
    ui_report::note("tint " + names[i]);
    const ImVec2 centre(ImGui::GetItemRectMin().x + size.x / 2, ImGui::GetItemRectMin().y + size.y / 2);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddCircleFilled(centre, dp(8), ImGui::GetColorU32(packed(colour_of(own))));
    if (tint == own || ImGui::IsItemHovered())
      canvas.AddCircle(centre, dp(11.5F), tint == own ? colours::text : colours::hover, 0, dp(1.5F));
    tooltip(tint == own ? "Back to its own colours" : "One colour for the whole layer");
  }
}

void colour_choice(const LayerEditor& editor) {
  Pipeline& pipeline = editor.pipeline();
  if (!begin_choice("colour", editor.layer.tint == Tint::none ? pipeline.colouring().name : "One colour")) return;
  std::vector<OfferedField> fields = offered_fields(pipeline);
  if (pipeline.cloud().header().colour) fields.insert(fields.begin(), OfferedField{Field{"rgb"}});
  for (const OfferedField& offered : fields) {
    if (field_row(offered, offered.field.name == pipeline.colouring().name))
      editor.notice.attempt([&] { editor.colour_by(offered.field.name); });
  }
  ImGui::EndPopup();
}

void draw_look_panel(Look& look, CameraRig& rig, const std::optional<LayerEditor>& editor) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  begin_bar("look", {window.x - look_panel_width(), toolbar_height()}, {window.x, window.y - status_bar_height()},
            colours::panel, {0, 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {dp(14), dp(14)});
  ImGui::BeginChild("settings", {0, 0}, ImGuiChildFlags_AlwaysUseWindowPadding);
  ImGui::PopStyleVar();
  ImGui::BeginDisabled(!editor);
  if (editor) colour_section(*editor);
  points_section(look, rig.subject);
  scene_section(look, rig);
  ImGui::EndDisabled();
  ImGui::EndChild();
  ImGui::End();
}

}  // namespace cloudsieve

#include "viewer/panels/readings.hpp"

#include "formats/scan_angle.hpp"
#include "pipeline/value_text.hpp"
#include "viewer/panels/cluster_reading.hpp"
#include "viewer/widgets/ui_report.hpp"
#include "viewer/widgets/widgets.hpp"

namespace cloudsieve {
namespace {

/// A title with its two buttons. Returns whether it was closed.
bool title_row(const std::string& name, const std::string& title, const std::vector<Reading>& readings) {
  ImGui::PushFont(bold_font(), 14);
  text_at({ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y + dp(10)}, fitted(title, room() - dp(48)),
          colours::text);
  ImGui::PopFont();
  ImGui::Dummy({1, dp(20)});
  align_right(dp(42));
  if (tool_button(Icon::copy, name + " copy", "Copy as text", {.side = 20})) {
    std::string lines;
    for (const Reading& reading : readings) lines += fmt::format("{}\t{}\n", reading.name, reading.value);
    ImGui::SetClipboardText(lines.c_str());
  }
  ImGui::SameLine(0, dp(2));
  return tool_button(Icon::close, name + " close", "", {.side = 20});
}

/// Returns whether it was closed.
bool section(const std::string& name, const std::string& title, const std::vector<Reading>& readings) {
  const bool closed = title_row(name, title, readings);
  ImGui::PushFont(nullptr, 14);
  for (const Reading& reading : readings) {
    const std::string value = fitted(reading.value, 0.7F * room());
    text(fitted(reading.name, room() - width_of(value) - dp(10)), colours::quiet);
    right_text(value, colours::text);
    ui_report::note(name + " " + reading.name, reading.value);
    if (value != reading.value) tooltip(reading.value);
  }
  ImGui::PopFont();
  return closed;
}

void point_section(std::optional<InspectedPoint>& inspected, const Layers& layers) {
  const Layer* layer = find_layer(layers, inspected->place.layer);
  const std::vector<Field> fields =
      layer != nullptr ? layer->pipeline->stack().schema().fields() : std::vector<Field>();
  const PointFacts& facts = inspected->facts;
  std::vector<Reading> readings{{"File", facts.file}, {"Source index", std::to_string(facts.source_index)}};
  for (const auto& [name, value] : facts.fields) {
    const Number code = holds_classes(name) ? parse_number(value).value_or(-1) : -1;
    const bool is_named = code >= 0 && code <= UINT8_MAX;
    const auto field = find_field(fields, name);
    readings.push_back({field ? formats::label_of(fields[*field]) : name,
                        is_named ? fmt::format("{} ({})", value, class_meaning(static_cast<int>(code))) : value});
  }
  if (section("point", "Point", readings)) inspected.reset();
}

void cluster_section(const LayerEditor& current, const Layers& layers) {
  std::optional<PickedCluster>& cluster = current.focus.inspected->cluster;
  Layer* layer = find_layer(layers, current.focus.inspected->place.layer);
  if (!cluster || layer == nullptr || !cluster->is_current(*layer->pipeline)) return;
  const bool closed =
      section("cluster", fmt::format("Cluster {}", cluster->box.cluster), readings_of(cluster->box, *layer));
  isolate_button({*layer, current.focus, current.rig, current.notice, current.layers, current.prompt}, cluster->box);
  ImGui::Separator();
  if (closed) cluster.reset();
}

}  // namespace

void draw_readings(Document& document, const LayerEditor& editor) {
  std::optional<InspectedPoint>& inspected = editor.focus.inspected;
  const Viewport& viewport = editor.rig.viewport;
  std::vector<Measurement>& measurements = document.measurements;
  const auto is_listed = [&](const Measurement& points) { return is_shown(points, document.layers); };
  if (!inspected && std::ranges::none_of(measurements, is_listed)) return;
  const ImVec2 min = viewport.min();
  const ImVec2 max = viewport.max();
  // In a narrow picture it goes beneath the view buttons.
  const float top = min.y + dp(max.x - min.x < dp(760) ? 54 : 12);
  begin_plate("readings", {min.x + dp(12), top}, {0, 0}, {12, 9}, dp(264), max.y - top - dp(104));
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, dp(4));
  for (std::size_t i = measurements.size(); i-- > 0;) {
    if (!is_listed(measurements[i])) continue;
    const std::string number = std::to_string(i + 1);
    if (section("measurement " + number, "Measurement " + number,
                readings_of(measurements[i], document.camera.zenith(), document.layers)))
      measurements.erase(measurements.begin() + static_cast<std::ptrdiff_t>(i));
    if (i > 0 || inspected) ImGui::Separator();
  }
  if (inspected) cluster_section(editor, document.layers);
  if (inspected) point_section(inspected, document.layers);
  ImGui::PopStyleVar();
  ImGui::End();
}

}  // namespace cloudsieve

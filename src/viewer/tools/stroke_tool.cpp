#include "viewer/tools/stroke_tool.hpp"

#include <fmt/ranges.h>

#include "render/palette.hpp"
#include "render/slice.hpp"
#include "viewer/app/profile_view.hpp"
#include "viewer/panels/step_body.hpp"
#include "viewer/widgets/class_picker.hpp"
#include "viewer/widgets/ui_report.hpp"
#include "viewer/widgets/widgets.hpp"

namespace cloudsieve {
namespace {

constexpr std::size_t rows_in_sight = 5;
constexpr float row_height = 22;
constexpr std::string_view between_strokes = "; ";

/// It joins the last step where it can. Only there does it meet just the points that are shown.
void add_stroke(const LayerEditor& editor, const Stroke& stroke) {
  const Stack& stack = editor.pipeline().stack();
  if (!editor.layer.visible) throw Error("{} is hidden; show it, or choose another layer", editor.layer.name());
  if (stack.schema().position != stack.final_schema().position)
    throw Error("a step is still moving the points; draw again once it is done");
  const Step alone = parse_step("strokes", to_text(stroke));
  const Step* last = stack.steps().empty() ? nullptr : &stack.steps().back();
  if (last == nullptr || last->kind != alone.kind || !last->enabled || last->inverted || last->labels.any()) {
    editor.add_step(alone);
    return show_classes(editor);
  }
  editor.edit_step(stack.steps().size() - 1, [&](Step& step) {
    step = with_argument(step, fmt::format("{}{}{}", step.argument, between_strokes, alone.argument));
  });
  editor.focus.revealed = stack.steps().size() - 1;
}

/// Returns whether the stroke is to be removed.
bool stroke_row(const LayerEditor& editor, const std::string& name, const Stroke& stroke, bool can_remove) {
  const ImVec2 min = ImGui::GetCursorScreenPos();
  const ImVec2 size(room() - dp(row_height), std::round(dp(row_height)));
  const bool is_in_place = stroke.placement == placement_of(editor.layer, editor.rig.camera.up_axis);
  if (ImGui::InvisibleButton(name.c_str(), size) && is_in_place) editor.focus.section = stroke.section;
  const std::string detail = fmt::format("{}{}{}", name_of(stroke.side), stroke.label.from.empty() ? "" : ", from ",
                                         fmt::join(stroke.label.from, " "));
  ui_report::note(name, fmt::format("{} {}", stroke.label.code, detail));
  if (ImGui::IsItemHovered())
    ImGui::GetWindowDrawList()->AddRectFilled(min, ImGui::GetItemRectMax(), colours::control, dp(5));
  tooltip(is_in_place ? "Show its section" : "The layer has moved since it was drawn");
  const float middle = min.y + size.y / 2;
  ImGui::GetWindowDrawList()->AddCircleFilled({min.x + dp(8), middle}, dp(5), packed(class_colour(stroke.label.code)));
  draw_class({min.x + dp(19), middle}, min.x + size.x - dp(6), stroke.label.code, fitted(detail, size.x / 2),
             colours::text);
  ImGui::SameLine(0, 0);
  return tool_button(Icon::close, name + " remove", "Remove this stroke", {.enabled = can_remove, .side = row_height});
}

}  // namespace

void StrokeTool::update(const LayerEditor& editor, const Section& section, const Chart& chart, bool can_start) {
  const auto kind = side == Stroke::Side::inside ? Tracing::Kind::outline : Tracing::Kind::open_line;
  const auto corners = tracing_.update(chart, kind, can_start);
  if (!corners) return;
  Stroke stroke{label, side, {}, section, placement_of(editor.layer, editor.rig.camera.up_axis)};
  for (const glm::dvec2 corner : *corners)
    stroke.line.push_back({rounded_to(corner.x, chart.pixel.x), rounded_to(corner.y, chart.pixel.y)});
  add_stroke(editor, stroke);
}

void StrokeTool::draw(const Chart& chart) const {
  const ImU32 colour = packed(class_colour(label.code));
  const std::vector<ImVec2> line = tracing_.spots(chart);
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  // Smoothed edges would show as seams between the strips.
  const ImDrawListFlags flags = std::exchange(canvas.Flags, ImDrawListFlags_AllowVtxOffset & canvas.Flags);
  const float end = side == Stroke::Side::above ? chart.viewport.min().y : chart.viewport.max().y;
  for (std::size_t i = 1; i < line.size() && side != Stroke::Side::inside; ++i) {
    canvas.AddQuadFilled(line[i - 1], line[i], {line[i].x, end}, {line[i - 1].x, end},
                         (colour & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 45));
  }
  canvas.Flags = flags;
  tracing_.draw(chart, colour);
}

void show_classes(const LayerEditor& editor) {
  const std::vector<Field> fields = editor.pipeline().stack().final_schema().fields();
  if (const auto index = find_field(fields, class_field)) editor.colour_by(fields[*index].name);
}

void stroke_list(StepBody& body) {
  std::vector<std::string_view> texts = stroke_texts(body.step.argument);
  const float height = std::round(dp(row_height));
  std::optional<std::size_t> removed;
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  ImGui::BeginChild("strokes", {0, height * static_cast<float>(std::min(texts.size(), rows_in_sight))});
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(texts.size()), height); clipper.Step();) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      const std::size_t index = texts.size() - 1 - row;
      if (stroke_row(body.editor, fmt::format("{} stroke {}", body.name, index + 1), parse_stroke(texts[index]),
                     texts.size() > 1))
        removed = index;
    }
  }
  ImGui::PopStyleVar();
  ImGui::EndChild();
  if (!removed) return;
  texts.erase(texts.begin() + static_cast<std::ptrdiff_t>(*removed));
  body.set_argument(fmt::to_string(fmt::join(texts, between_strokes)));
}

}  // namespace cloudsieve

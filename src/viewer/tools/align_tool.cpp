#include "viewer/tools/align_tool.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <glm/geometric.hpp>

#include "document/placing.hpp"
#include "document/references.hpp"
#include "pipeline/value_text.hpp"
#include "steps/against.hpp"
#include "viewer/app/referring.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

constexpr float plate_width = 272;
constexpr float row_height = 22;
/// Where the table's columns end, in dp from its right edge.
constexpr float apart_column = 112;
constexpr float residual_column = 26;

std::string length_text(double length, const Layer& layer) {
  return rounded_text(length, std::max(length, 1.0)) + unit_of(layer, 0);
}

void table_row(const std::string& name, std::string_view label, std::string_view apart, std::string_view residual,
               ImU32 colour, ImU32 residual_colour) {
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const float middle = start.y + dp(row_height) / 2;
  const float right = start.x + room();
  text_at({start.x, middle}, label, colours::quiet);
  text_at({right - dp(apart_column) - width_of(apart), middle}, apart, colour);
  text_at({right - dp(residual_column) - width_of(residual), middle}, residual, residual_colour);
  ImGui::Dummy({1, dp(row_height)});
  ui_report::note(name + " apart", apart);
  ui_report::note(name + " residual", residual);
}

/// A number in a disc, over the point.
void draw_pin(const CameraRig& rig, glm::dvec3 point, const std::string& number, ImU32 colour, float lean) {
  const auto pixel = rig.camera.project(rig.viewport.size, point);
  if (!pixel) return;
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  const ImVec2 foot = rig.viewport.place_of(*pixel);
  const ImVec2 head(foot.x + dp(lean), foot.y - dp(22));
  canvas.AddLine(foot, head, colours::text, dp(1.5F));
  canvas.AddCircleFilled(foot, dp(2.5F), colours::text);
  canvas.AddCircleFilled(head, dp(10.5F), colours::bar);
  canvas.AddCircleFilled(head, dp(9), colour);
  ImGui::PushFont(bold_font(), 13);
  canvas.AddText({std::round(head.x - width_of(number) / 2), std::round(head.y - ImGui::GetFontSize() / 2)},
                 colours::bar, number.c_str());
  ImGui::PopFont();
}

}  // namespace

LayerPtr AlignTool::layer() const {
  const LayerPtr layer = layer_.lock();
  const bool is_in_hand = workspace_.is_ready() && workspace_.focus.tool == Tool::align;
  return is_in_hand && std::ranges::count(workspace_.document.layers, layer) > 0 ? layer : nullptr;
}

LayerEditor AlignTool::editor_of(Layer& layer) const {
  return {layer, workspace_.focus, workspace_.rig, workspace_.notice, workspace_.document.layers, workspace_.prompt};
}

const Layer* AlignTool::onto(Layer& layer) const {
  const LayerEditor editor = editor_of(layer);
  if (const Layer* named = reference_layer(editor)) return named;
  const Layer* chosen = onto_ ? find_layer(editor.layers, *onto_) : nullptr;
  return chosen != nullptr && can_refer(editor.layers, layer, *chosen) ? chosen : likely_reference(editor);
}

bool AlignTool::move_handles(bool can_grab) {
  const Layers& layers = workspace_.document.layers;
  const bool is_in_hand = workspace_.is_ready() && workspace_.focus.tool == Tool::align;
  const bool is_taken_up = !std::exchange(was_in_hand_, is_in_hand);
  if (is_in_hand && (is_taken_up || !layer()) && layer_.lock().get() != &workspace_.current()) {
    layer_ = *std::ranges::find(layers, &workspace_.current(), &LayerPtr::get);
    pairs_ = {};
    onto_.reset();
  }
  const LayerPtr moving = layer();
  if (!moving) {
    handles_.cancel();
    return false;
  }
  pairs_.follow(layers);
  const bool is_over = !ImGui::GetIO().WantCaptureMouse && workspace_.rig.viewport.holds(ImGui::GetMousePos());
  const bool is_free = !ImGui::IsAnyMouseDown() || ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  return handles_.update(moving, workspace_.rig, can_grab && is_over && is_free);
}

void AlignTool::add_pair(const Measurement& points) {
  const LayerPtr moving = layer();
  if (!moving) return;
  pairs_.add(*moving, points[0], points[1]);
  onto_ = pairs_.all().back().to.layer;
}

void AlignTool::draw_marks(const Layer& layer) const {
  const CameraRig& rig = workspace_.rig;
  ImGui::GetBackgroundDrawList()->PushClipRect(rig.viewport.min(), rig.viewport.max());
  int number = 0;
  for (const auto& [from, to] : pairs_.all()) {
    const std::string label = std::to_string(++number);
    const auto is_seen = [&](const MeasuredPoint& point) { return is_shown({point}, workspace_.document.layers); };
    if (is_seen(from) && is_seen(to)) draw_line(rig, from.position, to.position, colours::text, 1);
    if (is_seen(to)) draw_pin(rig, to.position, label, colours::text, 11);
    if (is_seen(from)) draw_pin(rig, from.position, label, colours::accent, -11);
  }
  handles_.draw(layer, rig);
  ImGui::GetBackgroundDrawList()->PopClipRect();
}

void AlignTool::onto_row(Layer& layer, const Layer& other) {
  const Layers& layers = workspace_.document.layers;
  row_label("Onto", 44);
  // Once a card names the reference, it is chosen there.
  ImGui::BeginDisabled(reference_layer(editor_of(layer)) != nullptr);
  if (begin_choice("align onto", other.name())) {
    for (const LayerPtr& each : layers) {
      if (can_refer(layers, layer, *each) && menu_row(each->name(), each.get() == &other)) onto_ = each->id;
    }
    ImGui::EndPopup();
  }
  ImGui::EndDisabled();
  if (!button("Match the centres", "Shift it so that its box has the same middle, however far off it is", room()))
    return;
  move_layer(layer, glm::translate(glm::dmat4(1), other.placed(middle_of(other)) - layer.placed(middle_of(layer))));
  workspace_.rig.fit(other.placed(framed_bounds(*other.pipeline, other.pipeline->numbers().bounds)));
}

void AlignTool::pair_rows(Layer& layer) {
  const std::vector<PickedPairs::Pair>& pairs = pairs_.all();
  const auto fit = pairs_.fit();
  heading("PAIRS");
  std::optional<std::size_t> removed;
  ImGui::PushFont(nullptr, 13);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  if (!pairs.empty()) table_row("pairs", "", "Apart", "Residual", colours::quiet, colours::quiet);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const std::string name = fmt::format("pair {}", i + 1);
    // With three, no pair stands out from the others by what it is left with.
    const bool is_worst = fit && pairs.size() > 3 && fit->residuals[i] == std::ranges::max(fit->residuals);
    table_row(
        name, std::to_string(i + 1), length_text(glm::distance(pairs[i].from.position, pairs[i].to.position), layer),
        fit ? length_text(fit->residuals[i], layer) : "", colours::text, is_worst ? colours::accent : colours::text);
    align_right(dp(row_height));
    if (tool_button(Icon::close, name + " remove", "Remove this pair", {.side = row_height})) removed = i;
  }
  ImGui::PopStyleVar();
  if (fit) {
    table_row("pairs RMS", "RMS", "", length_text(fit->rms, layer), colours::text, colours::text);
  } else {
    const std::string hint = pairs.size() < 3 ? "Click a point on one layer, then the same place on the other. It "
                                                "takes three pairs or more. T shows one layer at a time."
                                              : "These pairs lie on one line. Add one that is well off it.";
    wrapped_text(hint, pairs.size() < 3 ? colours::quiet : colours::accent);
    ui_report::note("pairs hint", hint);
  }
  ImGui::PopFont();
  if (button("Move by the pairs", "By the rigid motion that leaves them closest", room(), fit.has_value()) && fit)
    move_layer(layer, fit->motion);
  if (removed) pairs_.remove(*removed);
}

void AlignTool::last_row(Layer& layer, const Layer* other) {
  Focus& focus = workspace_.focus;
  const float width = share_of_row(2);
  const bool has_reference = layer.pipeline->stack().final_schema().reference != nullptr;
  const bool fits = main_button("Fit closely", width, !has_fit(layer) && (other != nullptr || has_reference));
  tooltip(has_fit(layer) ? "It has an Align step, which fits it again after every move"
                         : "Add an Align step, which takes it from here onto the other layer's surfaces");
  ImGui::SameLine();
  const bool saves = button("Save matrix…", "All that has moved it since it was read", width);
  if (!fits && !saves) return;
  workspace_.flip.stop(workspace_.document.layers);
  focus = {.layer = layer.id, .tool = Tool::align};
  if (saves) {
    workspace_.prompt.dialog = Dialog::save_matrix;
    return;
  }
  const StepKind& kind = step_kind("align");
  const Step fit = parse_step(kind, kind.suggest(framed_bounds(*layer.pipeline, layer.pipeline->numbers().bounds)));
  focus.step = focus.revealed = add_fit(layer, fit, other != nullptr ? layer_text(other->id) : "");
}

void AlignTool::draw() {
  const LayerPtr moving = layer();
  if (!moving) return;
  draw_marks(*moving);

  const Viewport& viewport = workspace_.rig.viewport;
  const float top = viewport.min().y + dp(54);
  begin_plate("align", {viewport.max().x - dp(12), top}, {1, 0}, {12, 10}, dp(plate_width),
              viewport.max().y - top - dp(12));
  const std::string title = "Align " + moving->name();
  ImGui::PushFont(bold_font(), 15);
  text(fitted(title, room() - dp(26)));
  ImGui::PopFont();
  ui_report::note("align title", title);
  align_right(dp(20));
  if (tool_button(Icon::close, "align close", "Put the tool down (Esc)", {.side = 20}))
    workspace_.focus.tool = Tool::inspect;
  const Layer* other = onto(*moving);
  if (other != nullptr) {
    onto_row(*moving, *other);
    pair_rows(*moving);
  } else {
    wrapped_text("The handles shift and turn it. To align it onto another layer, add one with Ctrl+L.", colours::quiet);
  }
  ImGui::Separator();
  last_row(*moving, other);
  ImGui::End();
}

}  // namespace cloudsieve

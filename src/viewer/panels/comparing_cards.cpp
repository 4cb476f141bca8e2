#include "viewer/panels/comparing_cards.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "document/references.hpp"
#include "pipeline/reference.hpp"
#include "pipeline/value_text.hpp"
#include "render/palette.hpp"
#include "steps/against.hpp"
#include "steps/change.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/range_slider.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

std::string reference_name(const StepBody& body) {
  const std::string& text = body.step.argument;
  const auto id = layer_named(text);
  if (const Layer* layer = id ? find_layer(body.editor.layers, *id) : nullptr) return layer->name();
  const std::string name = body.editor.pipeline().cloud().references()->find(text)->name();
  if (id) return name + " (closed)";
  return is_lent(text) || parse_reference(text).steps.empty() ? name : name + ", after its own steps";
}

void layer_rows(StepBody& body) {
  const LayerEditor& editor = body.editor;
  for (const LayerPtr& other : editor.layers) {
    if (other.get() == &editor.layer) continue;
    const std::string text = layer_text(other->id);
    const bool is_free = can_refer(editor.layers, editor.layer, *other);
    ImGui::PushID(text.c_str());
    ImGui::BeginDisabled(!is_free);
    if (menu_row(other->name(), body.step.argument == text)) body.set_argument(text);
    ImGui::EndDisabled();
    ImGui::PopID();
    tooltip(is_free ? "As its steps leave it. An edit to those measures again" : "It depends on this layer");
  }
}

bool is_coloured_by(const Layer& layer, const std::string& field) {
  const Colouring& colouring = layer.pipeline->colouring();
  return layer.tint == Tint::none && colouring.kind == Paint::Kind::scalar && colouring.name == field;
}

/// The map of a signed change stays centred on no change, whichever handle moves.
ColourRange dragged_range(const Numbers::OfStep& numbers, ColourRange range, const Handles& handles) {
  const std::size_t side = handles[1] != range[1] ? 1 : 0;
  range[side] =
      handles[side].value_or(value_of(numbers.field.encoding, side == 0 ? numbers.extent.low : numbers.extent.high));
  if (is_signed_change(numbers.field.name)) return {-std::abs(range[side]), std::abs(range[side])};
  return range;
}

void colour_histogram(StepBody& body) {
  Pipeline& pipeline = body.editor.pipeline();
  const std::string& field = body.stage().plan().slider;
  const ColourRange range = pipeline.colour_range().value_or(pipeline.numbers().colour_range);
  const bool has_map = is_coloured_by(body.editor.layer, field);
  RangeStyle style{{has_map && is_signed_change(field), has_map}};
  // Nearly all of a scene is unchanged, and the rest is what matters.
  style.power = 0.25F;
  Handles handles;
  if (has_map) {
    handles = {range[0], range[1]};
    style.colour_at = [&palette = palette_for(body.editor.layer), range](double value) {
      const double along = range[1] > range[0] ? (value - range[0]) / (range[1] - range[0]) : 0.5;
      return packed(palette[std::lround(255 * std::clamp(along, 0.0, 1.0))]);
    };
  }
  if (body.histogram(handles, style) && has_map) pipeline.set_colour_range(dragged_range(body.numbers, range, handles));
}

/// In two columns. They keep their places while there is no result, so that the sliders beneath do too.
void statistics(const StepBody& body) {
  const Findings findings = body.stage().findings();
  const Layer& layer = body.editor.layer;
  const bool is_signed = is_signed_change(body.stage().plan().slider);
  const std::string unit = unit_of(layer, 0) == unit_of(layer, 2) ? unit_of(layer, 2) : "";
  const double rms = number_in(findings, "rms").value_or(0);
  const float width = (room() - dp(18)) / 2;
  const float left = ImGui::GetCursorScreenPos().x;
  int cells = 0;
  const auto cell = [&](const char* key, const char* label, const auto& text_of) {
    if (cells % 2 == 0) ImGui::Dummy({room(), dp(15)});
    const ImVec2 start(left + static_cast<float>(cells++ % 2) * (width + dp(18)), ImGui::GetItemRectMin().y + dp(7));
    const auto number = number_in(findings, key);
    const std::string value = number ? text_of(*number) : "–";
    text_at(start, label, colours::quiet);
    text_at({start.x + width - width_of(value), start.y}, value, colours::text);
    ui_report::note(fmt::format("{} found {}", body.name, key), value);
  };
  const auto length = [&](double value) { return rounded_text(value, rms > 0 ? 3 * rms : 1) + unit; };
  const auto change = [&](double value) { return (is_signed && value > 0 ? "+" : "") + length(value); };
  const auto count = [](double value) { return with_commas(static_cast<std::uint64_t>(value)); };
  ImGui::PushFont(nullptr, 13);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, dp(3));
  cell("mean", "Mean", change);
  cell("rms", "RMS", length);
  cell("min", "Least", change);
  cell("max", "Greatest", change);
  cell("p5", "5%", change);
  cell("p95", "95%", change);
  cell("median", "Median", change);
  is_signed ? cell("significant", "Significant", count) : cell("measured", "Measured", count);
  ImGui::Dummy({0, 0});
  ImGui::PopStyleVar();
  ImGui::PopFont();
}

}  // namespace

std::optional<double> number_in(const Findings& findings, std::string_view key) {
  const auto finding = std::ranges::find(findings.values, key, &Finding::key);
  return finding != findings.values.end() ? std::optional(std::get<double>(finding->value)) : std::nullopt;
}

void reference_controls(StepBody& body) {
  if (!begin_choice(body.name + " reference", reference_name(body))) return;
  layer_rows(body);
  if (body.editor.layers.size() > 1) ImGui::Separator();
  if (menu_row("A file…")) {
    body.editor.prompt.ask_for_reference([index = body.index](const LayerEditor& editor, const std::string& text) {
      editor.edit_step(index, [&](Step& step) { step = with_argument(step, text); });
    });
  }
  ImGui::EndPopup();
}

void change_controls(StepBody& body) {
  if (!body.stage().plan().slider.empty()) {
    colour_histogram(body);
    statistics(body);
  }
  body.parameters();
}

}  // namespace cloudsieve

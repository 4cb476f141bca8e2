#include "viewer/app/referring.hpp"

#include <ranges>

#include "document/placing.hpp"
#include "document/references.hpp"
#include "steps/against.hpp"

namespace cloudsieve {
namespace {

Step reference_step(std::string_view text) { return parse_step("against", text); }

/// The two clouds lie in one another, so the reference would cover half of the map.
void show_map_of(const LayerEditor& editor, const std::string& field) {
  editor.colour_by(field);
  editor.layer.colour_map = ColourMap::automatic;
  Layer* other = reference_layer(editor);
  if (other != nullptr && std::exchange(other->visible, false))
    editor.notice = {fmt::format("{} is the reference. It is now hidden, so that the change shows", other->name())};
}

}  // namespace

Layer* reference_layer(const LayerEditor& editor) {
  for (const Step& step : std::views::reverse(editor.pipeline().steps())) {
    if (!step.enabled || !reference_of(step)) continue;
    const auto id = layer_named(step.argument);
    return id ? find_layer(editor.layers, *id) : nullptr;
  }
  return nullptr;
}

Layer* likely_reference(const LayerEditor& editor) {
  Layer* likely = nullptr;
  for (const LayerPtr& other : editor.layers) {
    const bool is_better = likely == nullptr || (other->visible && !likely->visible);
    if (is_better && can_refer(editor.layers, editor.layer, *other)) likely = other.get();
  }
  return likely;
}

void refer_to(const LayerEditor& editor, const Layer& other) {
  if (reference_layer(editor) == &other) return;
  require_no_cycle(editor.layers, editor.layer, other);
  editor.add_step(reference_step(layer_text(other.id)));
}

void add_reference(const LayerEditor& editor, std::function<void(const LayerEditor&)> then) {
  const auto add = [then = std::move(then)](const LayerEditor& current, const std::string& text) {
    current.add_step(reference_step(text));
    if (then) then(current);
  };
  const Layer* other = likely_reference(editor);
  other != nullptr ? add(editor, layer_text(other->id)) : editor.prompt.ask_for_reference(add);
}

void add_comparing_step(const LayerEditor& editor, const Step& step, const Plan& plan) {
  const auto add = [step, fits = is_fit(plan), field = plan.slider](const LayerEditor& current) {
    if (fits) {
      current.focus.step = current.focus.revealed = add_fit(current.layer, step, "");
      return;
    }
    current.add_step(step);
    if (!field.empty()) show_map_of(current, field);
  };
  editor.pipeline().stack().final_schema().reference ? add(editor) : add_reference(editor, add);
}

}  // namespace cloudsieve

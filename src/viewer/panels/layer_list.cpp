#include "viewer/panels/layer_list.hpp"

#include "core/text.hpp"
#include "formats/frame_info.hpp"
#include "viewer/panels/look_panel.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

constexpr std::size_t rows_in_sight = 5;
constexpr float layer_row_height = 30;

void layer_menu(const LayerPtr& layer, CameraRig& rig) {
  row_label("Name", 50);
  const std::string& own_name = layer->pipeline->cloud().header().name;
  if (const auto name = text_box("layer name", layer->given_name, own_name, -1)) layer->given_name = *name;
  row_label("Tint", 50);
  tint_swatches(layer->tint);
  glm::dvec3 shift = layer->matrix[3];
  if (vector_row("layer", "Shift", shift)) layer->matrix[3] = {shift, 1};
  ImGui::Separator();
  if (layer->visible && menu_row("Fit it in the view")) rig.fit(framed_bounds({&layer, 1}));
  if (layer->is_moved() && menu_row("Put it back where it was")) layer->matrix = glm::dmat4(1);
}

/// Returns whether the layer is to be closed.
bool layer_row(const std::string& name, const LayerPtr& layer, bool can_close, Focus& focus, CameraRig& rig) {
  const bool is_current = focus.layer == layer->id;
  const ImVec2 min = ImGui::GetCursorScreenPos();
  const ImVec2 size(room(), std::round(dp(layer_row_height)));
  const float inset = std::round((size.y - dp(20)) / 2);
  ImGui::SetNextItemAllowOverlap();
  if (ImGui::InvisibleButton(name.c_str(), size) && !is_current) focus = {.layer = layer->id};
  ui_report::note(name, is_current ? "on" : "off");
  if (is_current || ImGui::IsItemHovered()) {
    ImGui::GetWindowDrawList()->AddRectFilled(min, ImGui::GetItemRectMax(),
                                              is_current ? colours::chosen : colours::card, dp(6));
  }
  tooltip(layer->name());

  const std::string count = with_commas(layer->pipeline->numbers().kept);
  const float count_x = min.x + size.x - dp(50) - width_of(count);
  const float middle = min.y + size.y / 2;
  text_at({min.x + dp(35), middle}, fitted(layer->name(), count_x - min.x - dp(45)),
          layer->visible ? colours::text : colours::quiet);
  text_at({count_x, middle}, count, colours::quiet);
  ui_report::note(name + " kept", count);

  ImGui::SetCursorScreenPos({min.x + dp(7), min.y + inset});
  tick_box(name + " shown", layer->visible, layer->tint == Tint::none ? colours::kept : packed(colour_of(layer->tint)));
  tooltip("Show or hide the layer");
  ImGui::SetCursorScreenPos({min.x + size.x - dp(44), min.y + inset});
  if (tool_button(Icon::more, name + " menu", "", {.side = 20})) ImGui::OpenPopup(name.c_str());
  ImGui::SameLine(0, 0);
  const bool closes = tool_button(Icon::close, name + " close", "Close the layer", {.enabled = can_close, .side = 20});
  if (ImGui::IsPopupOpen(name.c_str())) ImGui::SetNextWindowSize({dp(300), 0});
  if (ImGui::BeginPopup(name.c_str())) {
    layer_menu(layer, rig);
    ImGui::EndPopup();
  }
  ImGui::SetCursorScreenPos(min);
  ImGui::Dummy({size.x, size.y - ImGui::GetStyle().ItemSpacing.y + dp(1)});
  return closes;
}

void close_file(const Layer& layer, std::size_t index, Opener& opener) {
  SavedLayer saved = layer.saved();
  saved.files.erase(saved.files.begin() + static_cast<std::ptrdiff_t>(index));
  std::erase(saved.hidden, index);
  for (std::size_t& hidden : saved.hidden) hidden -= hidden > index ? 1 : 0;
  opener.replace(layer.id, std::move(saved));
}

void file_row(const LayerEditor& editor, std::size_t index, const Part& part, Opener& opener) {
  const std::string name = fmt::format("cloud {}", index + 1);
  std::vector<std::size_t> hidden = editor.pipeline().stack().hidden();
  bool is_shown = std::erase(hidden, index) == 0;
  if (tick_box(name, is_shown)) {
    if (!is_shown) hidden.insert(std::ranges::lower_bound(hidden, index), index);
    editor.notice.attempt([&] { editor.pipeline().hide(hidden); });
  }
  tooltip("A hidden file is neither drawn nor saved");
  const std::string count = with_commas(part.size);
  const ImVec2 start(ImGui::GetItemRectMax().x + dp(8), ImGui::GetItemRectMin().y + dp(10));
  const float width = room() - dp(50) - width_of(count);
  text_at(start, fitted(part.name, width - dp(8)), is_shown ? colours::text : colours::quiet);
  text_at({start.x + width, start.y}, count, colours::quiet);
  if (editor.layer.files.empty()) return;
  align_right(dp(20));
  if (tool_button(Icon::close, name + " close", "Close " + part.name, {.side = 20}))
    editor.notice.attempt([&] { close_file(editor.layer, index, opener); });
}

}  // namespace

void draw_layer_list(Document& document, Focus& focus, CameraRig& rig, Prompt& prompt, LayerFlip& flip) {
  const Layers& layers = document.layers;
  const Layer& first = *layers.front();
  if (layers.size() == 1 && first.visible && !first.is_moved() && first.tint == Tint::none) return;
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + dp(4));
  bold_text("LAYERS", 12, colours::quiet);
  const float top = ImGui::GetItemRectMin().y - dp(4);
  const auto go_to = [&](float from_right) {
    align_right(dp(from_right));
    ImGui::SetCursorScreenPos({ImGui::GetCursorScreenPos().x, top});
  };
  go_to(72);
  if (tool_button(Icon::tints, "Tint the layers", "Give each layer a colour of its own",
                  {.lit = are_all_tinted(layers), .side = 20}))
    toggle_tints(layers);
  go_to(48);
  if (tool_button(Icon::flip, "Flip the layers",
                  "Show one layer at a time. T flips to the next, and Shift+T shows them together",
                  {.lit = flip.is_on(layers), .enabled = layers.size() > 1, .side = 20}))
    flip.is_on(layers) ? flip.stop(layers) : flip.next(layers, focus);
  go_to(24);
  if (tool_button(Icon::plus, "Add a layer", "Add a layer (Ctrl+L)", {.enabled = !first.files.empty(), .side = 20}))
    prompt.dialog = Dialog::add_layer;
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - dp(3));

  const auto rows = static_cast<float>(std::min(layers.size(), rows_in_sight));
  ImGui::BeginChild("layers", {0, rows * (std::round(dp(layer_row_height)) + dp(1)) + 1});
  std::optional<std::size_t> closed;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    if (layer_row(fmt::format("layer {}", i + 1), layers[i], layers.size() > 1, focus, rig)) closed = layers[i]->id;
  }
  ImGui::EndChild();
  ImGui::Separator();
  ImGui::Dummy({0, 0});
  if (closed) document.close(*closed);
}

void draw_file_list(const LayerEditor& editor, Opener& opener) {
  const Layer& layer = editor.layer;
  const std::vector<Part>& parts = editor.pipeline().cloud().header().parts;
  if ((layer.files.size() < 2 && parts.empty()) || frame_info_of(editor.pipeline().cloud().header()) != nullptr) return;
  heading("FILES");
  if (!layer.files.empty()) {
    if (const auto way = segments("", {"Together", "As frames"}, layer.frame ? 1 : 0)) {
      SavedLayer saved = layer.saved();
      saved.frame = *way == 1 ? std::optional<std::size_t>(0) : std::nullopt;
      saved.choice.frames.reset();
      saved.hidden.clear();
      editor.notice.attempt([&] { opener.replace(layer.id, std::move(saved)); });
    }
  }
  // A trail's parts are not in the places of the layer's files.
  if (parts.empty() || layer.frame || layer.choice.frames) return;
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, dp(3));
  ImGui::BeginChild("files", {0, dp(23) * static_cast<float>(std::min(parts.size(), rows_in_sight))});
  for (std::size_t i = 0; i < parts.size(); ++i) file_row(editor, i, parts[i], opener);
  ImGui::EndChild();
  ImGui::PopStyleVar();
}

}  // namespace cloudsieve

#include "viewer/app/layer_editor.hpp"

namespace cloudsieve {

void LayerEditor::add_step(const Step& step) const {
  std::vector<Step> steps = pipeline().steps();
  steps.push_back(step);
  pipeline().set_steps(steps);
  focus.step = focus.revealed = steps.size() - 1;
}

void LayerEditor::edit_step(std::size_t index, const std::function<void(Step&)>& edit) const {
  std::vector<Step> steps = pipeline().steps();
  edit(steps.at(index));
  pipeline().set_steps(std::move(steps));
}

void LayerEditor::colour_by(const std::string& field) const {
  pipeline().set_colouring(field, pipeline().is_by_rank());
  pipeline().set_colour_range(std::nullopt);
  layer.tint = Tint::none;
}

}  // namespace cloudsieve

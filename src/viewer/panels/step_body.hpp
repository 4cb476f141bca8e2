#pragma once

#include "viewer/app/layer_editor.hpp"
#include "viewer/tools/shape.hpp"
#include "viewer/widgets/range_slider.hpp"

namespace cloudsieve {

struct Scale;

/// The widgets under a card's title, which make the user's edits to `step`.
struct StepBody {
  const LayerEditor& editor;
  std::size_t index;  ///< In the stack.
  std::string name;   ///< "step 1"
  Step& step;
  const Numbers::OfStep& numbers;
  bool is_selected;  ///< Only then does a box show its numbers, which keeps a stack of them short.

  /// The step's own controls if it has handles, and otherwise those that follow from its parameters.
  void draw();

  /// As the command line would have it. A bad one becomes the notice.
  void set_argument(const std::string& argument);
  void argument_box();

  // For a step's own controls.
  /// Those that follow from its parameters.
  void parameters();
  /// That of its slider's field. Returns whether a handle has moved.
  bool histogram(Handles& handles, const RangeStyle& style);
  [[nodiscard]] const Stage& stage() const { return editor.pipeline().stack().stages()[index]; }

 private:
  // These edit the parameters' texts, and return whether they did.
  bool threshold_slider(std::vector<std::string>& texts);
  bool parameter_rows(std::vector<std::string>& texts);
  bool parameter_box(const Parameter& parameter, std::string& value, float width);
  bool parameter_slider(const Parameter& parameter, std::string& value, double number);

  [[nodiscard]] Scale scale_of(const Parameter& parameter) const;
  void class_list();
};

bool lists_classes(const StepKind& kind);

/// Whether the card itself says which points the step keeps, inverted or not.
bool says_which_side(const StepKind& kind);

}  // namespace cloudsieve

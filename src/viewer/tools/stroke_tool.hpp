#pragma once

#include "core/stroke.hpp"
#include "viewer/app/layer_editor.hpp"
#include "viewer/tools/tracing.hpp"

namespace cloudsieve {

struct StepBody;

/// Draws strokes in a profile, each of which classifies points of the section.
class StrokeTool {
 public:
  Stroke::Side side = Stroke::Side::inside;
  Label label{2};

  /// `can_start` is whether the mouse is over the profile.
  void update(const LayerEditor& editor, const Section& section, const Chart& chart, bool can_start);
  void put_down() { tracing_ = {}; }
  void draw(const Chart& chart) const;

 private:
  Tracing tracing_;
};

/// Colours the layer by its classes, if it has any.
void show_classes(const LayerEditor& editor);

/// The strokes' card: a row for each, the latest first, which shows its section or removes it.
void stroke_list(StepBody& body);

}  // namespace cloudsieve

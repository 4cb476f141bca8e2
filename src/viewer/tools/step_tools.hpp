#pragma once

#include <optional>

#include "viewer/app/layer_editor.hpp"
#include "viewer/tools/shape.hpp"

namespace cloudsieve {

struct StepBody;

/// A row of the one table that pairs a step with controls of its own, and with its handles in the picture.
struct StepTool {
  std::string_view step;
  void (*controls)(StepBody& body);  ///< For its card, in place of those of its parameters.
  bool has_inside;                   ///< Whether inverting it is "Keep outside".
  std::optional<Shape::Kind> shape;
  Tool drawn_with = Tool::inspect;  ///< If it is drawn by hand.
  bool shows_findings = false;      ///< Whether its controls do, so that the card need not list them.
};

/// Null for a step with neither.
const StepTool* tool_for(const StepKind& kind);

/// Nothing for a step that has none.
std::optional<Shape> shape_of(const Step& step, glm::dvec3 zenith);

}  // namespace cloudsieve

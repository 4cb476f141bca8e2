#include "viewer/panels/step_labels.hpp"

#include "core/text.hpp"
#include "viewer/panels/step_body.hpp"
#include "viewer/tools/step_tools.hpp"
#include "viewer/widgets/class_picker.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

constexpr std::uint8_t unclassified = 1;
constexpr std::uint8_t low_noise = 7;
constexpr float label_width = 66;

bool has_inside(const StepKind& kind) {
  const StepTool* tool = tool_for(kind);
  return tool != nullptr && tool->has_inside;
}

/// What was being dropped is noise, unless the kind picks things out, or the user was picking classes.
void start_labelling(Step& step) {
  if (step.kind->kept_class && !step.inverted) {
    step.labels.kept = Label{*step.kind->kept_class};
  } else {
    step.labels.rejected = Label{lists_classes(*step.kind) ? unclassified : low_noise};
  }
  // Red would hide the class's own colour.
  step.shows_rejected = false;
}

void drop_or_label(const std::string& name, Step& step) {
  using Words = std::vector<std::string>;
  const bool has_sides = has_inside(*step.kind);
  const Words words = has_sides ? Words{"Keep inside", "Keep outside", "Label"} : Words{"Drop", "Label"};
  const std::size_t labelling = words.size() - 1;
  const std::size_t dropping = has_sides && step.inverted ? 1 : 0;
  const auto chosen = segments(name + " ", words, step.labels.any() ? labelling : dropping);
  tooltip("Keep every point, and give a class to those that this step picks out");
  if (!chosen) return;
  if (*chosen == labelling) return start_labelling(step);
  step.labels = {};
  if (has_sides) step.inverted = *chosen == 1;
}

struct SideRows {
  std::string name;  ///< "step 1 Kept"
  std::string_view title;
  const LabelledSide* counts;
  bool is_optional;  ///< Whether the side may be left unchanged.
  bool shows_from;

  /// Returns whether the user changed it.
  bool draw(std::optional<Label>& label) const {
    const std::string count = label && counts != nullptr && counts->labelled ? with_commas(*counts->labelled) : "";
    row_label(title, label_width);
    const float width = room();
    std::optional<std::uint8_t> code = label ? std::optional(label->code) : std::nullopt;
    bool edited = class_choice(name, code, width, is_optional ? "Unchanged" : "");
    if (edited) label = code ? std::optional(Label{*code, label.value_or(Label{}).from}) : std::nullopt;
    ui_report::note(name + " count", count);
    if (!label || !shows_from) return edited;

    row_label("   from", label_width);
    // As wide as ten million, so that the box holds still while a slider moves.
    const float count_width = std::max(width_of(count), width_of("0,000,000")) + dp(8);
    static const std::vector<ClassCount> unknown;
    edited |= class_set_choice(name + " from", label->from, counts != nullptr ? counts->classes : unknown,
                               width - count_width);
    tooltip("Only points of these classes change");
    right_text(count, colours::quiet);
    return edited;
  }
};

}  // namespace

void label_controls(const std::string& name, Step& step, const Stage& stage, const std::optional<Labelled>& counts,
                    bool is_selected) {
  const Plan& plan = stage.plan();
  const bool always_labels = plan.spares_unscored;
  const bool selects = plan.test || has_threshold(*step.kind) || has_inside(*step.kind) || step.labels.any();
  if (selects && !always_labels) drop_or_label(name, step);
  if (!step.labels.any() && !always_labels) return;

  using Titles = std::array<std::string_view, 2>;
  const bool has_sides = has_inside(*step.kind);
  const Titles titles = has_sides                   ? Titles{"Inside", "Outside"}
                        : lists_classes(*step.kind) ? Titles{"Ticked", "Others"}
                        : always_labels             ? Titles{"Found", "Others"}
                                                    : Titles{"Kept", "Rejected"};
  for (std::size_t row = 0; row < 2; ++row) {
    const bool is_kept = (row == 0) != (has_sides && step.inverted);
    const auto side = is_kept ? &Labels::kept : &Labels::rejected;
    const LabelledSide* counted = !counts ? nullptr : is_kept ? &counts->kept : &counts->rejected;
    std::optional<Label> label = (always_labels ? plan.labels : step.labels).*side;
    const SideRows rows{fmt::format("{} {}", name, titles[row]), titles[row], counted, !always_labels,
                        is_selected || !always_labels};
    if (rows.draw(label)) step.labels.*side = label;
  }
}

std::uint64_t labelled_points(const Labelled& counts) {
  return counts.kept.labelled.value_or(0) + counts.rejected.labelled.value_or(0);
}

}  // namespace cloudsieve

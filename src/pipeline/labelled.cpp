#include "pipeline/labelled.hpp"

#include <algorithm>

namespace cloudsieve {
namespace {

std::optional<std::uint64_t> taking(const std::optional<Label>& label, std::uint64_t points,
                                    const std::vector<ClassCount>& classes) {
  if (!label || points == 0) return 0;
  if (label->from.empty()) return points;
  if (classes.empty()) return std::nullopt;
  std::uint64_t count = 0;
  for (const ClassCount& present : classes)
    count += std::ranges::count(label->from, present.code) > 0 ? present.points : 0;
  return count;
}

}  // namespace

Labelled count_labelled(const Stage& stage, const StepResult& result) {
  // A cloud without the field has never been classified.
  std::vector<ClassCount> incoming{{0, result.kept}};
  std::vector<ClassCount> selected{{0, result.selected}};
  if (const ColumnPtr& column = stage.classes_before()) {
    incoming = class_counts(column->field().encoding, result.class_extent, result.incoming_classes);
    selected = class_counts(column->field().encoding, result.class_extent, result.selected_classes);
  }
  Labelled sides;
  for (const auto& [code, points] : incoming) {
    const auto found = std::ranges::find(selected, code, &ClassCount::code);
    const std::uint64_t kept = found != selected.end() ? found->points : 0;
    sides.kept.classes.push_back({code, kept});
    sides.rejected.classes.push_back({code, points - kept});
  }
  const Plan& plan = stage.plan();
  sides.kept.labelled = taking(plan.labels.kept, result.selected, sides.kept.classes);
  // The points that are spared are among those that were not selected, and are not counted apart.
  if (!plan.spares_unscored)
    sides.rejected.labelled = taking(plan.labels.rejected, result.kept - result.selected, sides.rejected.classes);
  return sides;
}

}  // namespace cloudsieve

#include <algorithm>
#include <cmath>
#include <mutex>

#include "compute/labelling.hpp"
#include "compute/stroking.hpp"
#include "core/affine_inverse.hpp"
#include "core/stroke.hpp"
#include "steps/class_column.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{.name = "STROKES",
              .label = "Strokes",
              .type = Parameter::Type::text,
              .initial = "6 above 2,5,8,6 in 0,5,10,5,2"},
};

/// Where the outline of all that is above or below a line is closed.
constexpr double beyond_any_point = 1e30;
/// As a share of the numbers that are added, far more than any rounding.
constexpr double margin = 1e-12;

/// Round the points that `frame` takes into a box.
Bounds box_before(const Matrix& frame, const Bounds& box) {
  const Matrix back = affine_inverse(frame).value_or(Matrix{});
  Bounds bounds;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    double low = back[axis][3] - margin * std::abs(back[axis][3]);
    double high = back[axis][3] + margin * std::abs(back[axis][3]);
    for (std::size_t i = 0; i < 3; ++i) {
      const auto [less, more] = std::minmax({back[axis][i] * box.min[i], back[axis][i] * box.max[i]});
      const double shift = std::abs(back[axis][i] * frame[i][3]);
      low += less - margin * (std::abs(less) + shift);
      high += more + margin * (std::abs(more) + shift);
    }
    bounds.min[axis] = low;
    bounds.max[axis] = high;
  }
  return bounds;
}

Prism prism_of(const Stroke& stroke) {
  std::vector<Corner> outline = stroke.line;
  if (stroke.side != Stroke::Side::inside) {
    const double end = stroke.side == Stroke::Side::above ? beyond_any_point : -beyond_any_point;
    outline.push_back({stroke.line.back()[0], end});
    outline.push_back({stroke.line.front()[0], end});
  }
  const auto [left, right] = std::ranges::minmax(outline, {}, [](const Corner& corner) { return corner[0]; });
  const auto [bottom, top] = std::ranges::minmax(outline, {}, [](const Corner& corner) { return corner[1]; });
  const double half = stroke.section.thickness / 2;
  const Matrix frame = stroke.section.frame() * stroke.placement;
  // The outline implies this band, which culls blocks where a section runs askew and the box is loose.
  Band span{frame[0],
            (right[0] - left[0]) / 2 + margin * (std::abs(frame[0][3]) + std::abs(left[0]) + std::abs(right[0]))};
  span.row[3] -= (left[0] + right[0]) / 2;
  const auto [through, along] = stroke.section.bands(stroke.placement);
  const Bounds box = box_before(frame, {{left[0], bottom[1], -half}, {right[0], top[1], half}});
  return {std::move(outline), {frame[0], frame[1], {0, 0, 0, 1}}, {through, along, span}, box, stroke.label};
}

struct Parsed {
  std::string text;
  std::vector<Prism> prisms;
};

/// A slider on an earlier step has this one planned anew in every frame, so plans of the same strokes share them.
std::shared_ptr<const Parsed> parsed(const std::string& text) {
  static std::mutex mutex;
  static std::vector<std::weak_ptr<const Parsed>> in_use;
  const std::scoped_lock lock(mutex);
  std::erase_if(in_use, [](const auto& entry) { return entry.expired(); });
  for (const auto& entry : in_use) {
    if (auto known = entry.lock(); known && known->text == text) return known;
  }
  auto made = std::make_shared<Parsed>(Parsed{text});
  std::ranges::transform(parse_strokes(text), std::back_inserter(made->prisms), prism_of);
  in_use.emplace_back(made);
  return made;
}

void check(const Step& step) { parse_strokes(step.argument); }

Plan plan(const Step& step, const Incoming& incoming) {
  const auto strokes = parsed(step.argument);
  Plan plan{.writes = {class_column(incoming)}, .follows_mask = true};
  for (const Prism& prism : strokes->prisms) require_room_for(prism.label, plan.writes[0], incoming);
  if (find_field(incoming.fields, class_field)) plan.reads = {plan.writes[0].name};
  plan.derive = [strokes](const Columns& columns) {
    const ColumnView& classes = columns.writes[0];
    // With no labels this only copies the classes, or clears them if there were none.
    algorithms_for<Labelling>(columns.device)
        ->relabel({columns.reads.empty() ? ColumnView{} : columns.reads[0], classes, columns.reaching},
                  columns.reaching, {}, {});
    algorithms_for<Stroking>(columns.device)->label(strokes->prisms, columns.position, columns.reaching, classes);
  };
  plan.findings.values.push_back({"strokes", static_cast<double>(strokes->prisms.size())});
  return plan;
}

}  // namespace

extern constinit const StepKind strokes_kind{
    .name = "strokes",
    .form = "STROKE;...",
    .title = "Classes by hand",
    .help = "Classify inside, above or below lines in sections: '6 above 2,5,8,6 in 0,5,10,5,2'",
    .parameters = parameters,
    .separator = ';',
    .reach = only_the_point,
    .plan = plan,
    .check = check,
};

}  // namespace cloudsieve

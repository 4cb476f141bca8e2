#include <algorithm>
#include <tuple>

#include "steps/plan.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{.name = "CORNERS",
              .label = "Corners",
              .type = Parameter::Type::numbers,
              .initial = "0,0,0,10,10,10",
              .counts = {6}},
};

Plan plan(const Step& step, const Incoming& /*incoming*/) {
  const auto is_inside = [corners = step.get<std::vector<Number>>(0)](const Columns& columns) {
    PointTest test;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto [low, high] = std::minmax(corners[axis], corners[axis + 3]);
      test.clauses.push_back({columns.reads[axis], keys_between(columns.reads[axis].encoding, low, high)});
    }
    return test;
  };
  return {.reads = {"x", "y", "z"}, .test = is_inside};
}

Bounds confines(const Step& step) {
  const std::vector<double> corners = step.numbers(0);
  Bounds box;
  for (std::size_t axis = 0; axis < 3; ++axis)
    std::tie(box.min[axis], box.max[axis]) = std::minmax(corners[axis], corners[axis + 3]);
  return box;
}

}  // namespace

extern constinit const StepKind crop_kind{
    .name = "crop",
    .form = "X0,Y0,Z0,X1,Y1,Z1",
    .title = "Crop",
    .help = "Keep the points in the box between two corners",
    .parameters = parameters,
    .reach = only_the_point,
    .plan = plan,
    .kept_class = 6,
    .confines = confines,
};

}  // namespace cloudsieve

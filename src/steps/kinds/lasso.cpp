#include "steps/transforms.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{.name = "CORNERS", .label = "Corners", .type = Parameter::Type::numbers, .initial = "0,0,10,0,5,10"},
    Parameter{.name = "VIEW",
              .label = "View",
              .type = Parameter::Type::numbers,
              .help = "The polygon lies in the plane of row 0 / row 2 and row 1 / row 2",
              .is_optional = true,
              .counts = {12}},
};

void check(const Step& step) {
  const std::size_t count = step.numbers(0).size();
  if (count < 6 || count % 2 != 0) throw UsageError("expected X,Y for each of three or more corners");
}

Plan plan(const Step& step, const Incoming& /*incoming*/) {
  const std::vector<double> numbers = step.numbers(0);
  std::vector<Corner> corners;
  for (std::size_t i = 0; i < numbers.size(); i += 2) corners.push_back({numbers[i], numbers[i + 1]});
  const Matrix view = step.has(1) ? matrix_of(step.numbers(1)) : Matrix{identity[0], identity[1], {0, 0, 0, 1}};
  return {.test = [corners, view](const Columns& columns) {
    return PointTest{.polygon = corners, .polygon_view = view, .position = columns.position};
  }};
}

}  // namespace

extern constinit const StepKind lasso_kind{
    .name = "lasso",
    .form = "X,Y,X,Y,X,Y...",
    .title = "Lasso",
    .help = "Keep the points inside a polygon, seen from above",
    .parameters = parameters,
    .reach = only_the_point,
    .plan = plan,
    .check = check,
};

}  // namespace cloudsieve

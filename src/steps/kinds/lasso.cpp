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
    Parameter{.name = "SLABS",
              .label = "Slabs",
              .type = Parameter::Type::numbers,
              .help = "For each A,B,C,D,H, a point is inside only where |Ax + By + Cz + D| <= H",
              .is_optional = true},
};

constexpr std::size_t slab_numbers = 5;

std::vector<Band> slabs_of(const Step& step) {
  const std::vector<double> numbers = step.has(2) ? step.numbers(2) : std::vector<double>();
  if (numbers.size() % slab_numbers != 0) throw UsageError("expected A,B,C,D,H for each slab");
  std::vector<Band> slabs;
  for (std::size_t i = 0; i < numbers.size(); i += slab_numbers) {
    if (numbers[i + 4] < 0) throw UsageError("a slab's H cannot be negative");
    slabs.push_back({{numbers[i], numbers[i + 1], numbers[i + 2], numbers[i + 3]}, numbers[i + 4]});
  }
  return slabs;
}

void check(const Step& step) {
  const std::size_t count = step.numbers(0).size();
  if (count < 6 || count % 2 != 0) throw UsageError("expected X,Y for each of three or more corners");
  slabs_of(step);
}

Plan plan(const Step& step, const Incoming& /*incoming*/) {
  const std::vector<double> numbers = step.numbers(0);
  std::vector<Corner> corners;
  for (std::size_t i = 0; i < numbers.size(); i += 2) corners.push_back({numbers[i], numbers[i + 1]});
  const Matrix view = step.has(1) ? matrix_of(step.numbers(1)) : Matrix{identity[0], identity[1], {0, 0, 0, 1}};
  return {.test = [corners, view, slabs = slabs_of(step)](const Columns& columns) {
    return PointTest{.polygon = corners, .polygon_view = view, .bands = slabs, .position = columns.position};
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

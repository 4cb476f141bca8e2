#include <algorithm>

#include "steps/conditions.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{
        .name = "BOX", .label = "Box", .type = Parameter::Type::numbers, .initial = "5,5,5,8,4,8,30", .counts = {7, 9}},
};

void check(const Step& step) {
  const std::vector<double> box = step.numbers(0);
  if (std::min({box[3], box[4], box[5]}) < 0) throw UsageError("a box's sides cannot be negative");
}

Plan plan(const Step& step, const Incoming& /*incoming*/) {
  std::vector<double> box = step.numbers(0);
  box.resize(9);
  const Matrix turn = rotation(2, box[6]) * rotation(1, box[7]) * rotation(0, box[8]);
  std::array<Slab, 3> slabs{};
  for (std::size_t axis = 0; axis < 3; ++axis)
    slabs[axis] = {{turn[0][axis], turn[1][axis], turn[2][axis]}, box[3 + axis]};
  return plan_slabs(box, slabs);
}

}  // namespace

extern constinit const StepKind box_kind{
    .name = "box",
    .form = "X,Y,Z,SX,SY,SZ,DEG",
    .title = "Rotated box",
    .help = "Keep the points in a box with this centre and size, turned about z",
    .parameters = parameters,
    .reach = only_the_point,
    .plan = plan,
    .check = check,
    .kept_class = 6,
};

}  // namespace cloudsieve

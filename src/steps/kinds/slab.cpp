#include <cmath>

#include "steps/conditions.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{.name = "X,Y,Z", .label = "Point", .type = Parameter::Type::numbers, .initial = "5,5,5", .counts = {3}},
    Parameter{
        .name = "NX,NY,NZ", .label = "Normal", .type = Parameter::Type::numbers, .initial = "0,1,0", .counts = {3}},
    Parameter{.name = "T", .label = "Thickness", .type = Parameter::Type::length, .initial = "2"},
};

double length_of(const std::vector<double>& normal) { return std::hypot(normal[0], normal[1], normal[2]); }

void check(const Step& step) {
  if (length_of(step.numbers(1)) == 0) throw UsageError("a slab's normal cannot be 0,0,0");
}

Plan plan(const Step& step, const Incoming& /*incoming*/) {
  const std::vector<double> normal = step.numbers(1);
  const double length = length_of(normal);
  const Slab slab{{normal[0] / length, normal[1] / length, normal[2] / length}, step.number(2)};
  return plan_slabs(step.numbers(0), {&slab, 1});
}

}  // namespace

extern constinit const StepKind slab_kind{
    .name = "slab",
    .form = "X,Y,Z:NX,NY,NZ:T",
    .title = "Slab",
    .help = "Keep a slab T thick about the plane with this point and normal",
    .parameters = parameters,
    .reach = only_the_point,
    .plan = plan,
    .check = check,
};

}  // namespace cloudsieve

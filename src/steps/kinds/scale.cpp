#include "steps/transforms.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{.name = "S", .label = "Factors", .type = Parameter::Type::numbers, .initial = "1", .counts = {3, 1}},
};

Plan plan(const Step& step, const Incoming& incoming) {
  std::vector<double> factors = step.numbers(0);
  factors.resize(3, double{factors[0]});
  return plan_transform({{{factors[0], 0, 0, 0}, {0, factors[1], 0, 0}, {0, 0, factors[2], 0}}}, incoming);
}

}  // namespace

extern constinit const StepKind scale_kind{
    .name = "scale",
    .form = "S|X,Y,Z",
    .title = "Scale",
    .help = "Scale about the origin",
    .parameters = parameters,
    .reach = only_the_point,
    .plan = plan,
};

}  // namespace cloudsieve

#include "steps/transforms.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{.name = "X,Y,Z", .label = "Shift", .type = Parameter::Type::numbers, .initial = "0,0,0", .counts = {3}},
};

Plan plan(const Step& step, const Incoming& incoming) {
  const std::vector<double> shift = step.numbers(0);
  return plan_transform({{{1, 0, 0, shift[0]}, {0, 1, 0, shift[1]}, {0, 0, 1, shift[2]}}}, incoming);
}

}  // namespace

extern constinit const StepKind translate_kind{
    .name = "translate",
    .form = "X,Y,Z",
    .title = "Translate",
    .help = "Move the points",
    .parameters = parameters,
    .reach = only_the_point,
    .plan = plan,
};

}  // namespace cloudsieve

#include "steps/transforms.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{.name = "AXIS", .label = "Axis", .type = Parameter::Type::word, .initial = "z", .words = "x|y|z"},
    Parameter{.name = "DEG",
              .label = "Degrees",
              .type = Parameter::Type::number,
              .initial = "0",
              .help = "Anticlockwise, seen from the axis's tip"},
};

Plan plan(const Step& step, const Incoming& incoming) {
  return plan_transform(rotation(step.get<std::string>(0)[0] - 'x', step.number(1)), incoming);
}

}  // namespace

extern constinit const StepKind rotate_kind{
    .name = "rotate",
    .form = "AXIS:DEG",
    .title = "Rotate",
    .help = "Turn about an axis through the origin",
    .parameters = parameters,
    .reach = only_the_point,
    .plan = plan,
};

}  // namespace cloudsieve

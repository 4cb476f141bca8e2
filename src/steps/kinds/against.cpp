#include "steps/against.hpp"

#include "steps/plan.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{.name = "FILE",
              .label = "Reference",
              .type = Parameter::Type::cloud,
              .initial = "sample:2000",
              .help = "The cloud that the steps after this one compare with"},
};

void check(const Step& step) {
  if (!is_lent(step.argument)) parse_reference(step.argument);
}

Plan plan(const Step& step, const Incoming& /*incoming*/) { return {.against = step.argument}; }

}  // namespace

extern constinit const StepKind against_kind{
    .name = "against",
    .form = "FILE",
    .title = "Reference",
    .help = "The cloud that the steps after this one compare with",
    .parameters = parameters,
    .reach = only_the_point,
    .plan = plan,
    .check = check,
};

}  // namespace cloudsieve

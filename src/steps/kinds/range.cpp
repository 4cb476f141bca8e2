#include "steps/plan.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{.name = "FIELD", .label = "Field", .type = Parameter::Type::field, .initial = "z"},
    Parameter{.name = "LO",
              .label = "low",
              .type = Parameter::Type::bound,
              .initial = "10",
              .help = "A number, a percentile such as p95, or mean+2sd. Empty is no limit.",
              .moves = Side::low},
    Parameter{.name = "HI",
              .label = "high",
              .type = Parameter::Type::bound,
              .initial = "p99",
              .help = "A number, a percentile such as p95, or mean+2sd. Empty is no limit.",
              .moves = Side::high},
};

Plan plan(const Step& step, const Incoming& incoming) {
  const std::string& field = incoming.require(step.get<std::string>(0)).name;
  return {.reads = {field}, .slider = field};
}

}  // namespace

extern constinit const StepKind range_kind{
    .name = "range",
    .form = "FIELD:LO:HI",
    .title = "Threshold",
    .help = "Keep LO <= value <= HI. A bound is empty, a number, p95 or mean+2sd",
    .parameters = parameters,
    .reach = only_the_point,
    .plan = plan,
};

}  // namespace cloudsieve

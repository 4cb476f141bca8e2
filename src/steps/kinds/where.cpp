#include <numeric>

#include "steps/conditions.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{.name = "EXPR", .label = "Expression", .type = Parameter::Type::expression, .initial = "z < 9"},
};

Plan plan(const Step& step, const Incoming& incoming) {
  const auto& condition = step.get<Expression>(0);
  return {.reads = fields_in(step, condition, incoming), .test = [condition](const Columns& columns) {
            return PointTest{.program = program_of(condition, columns.reads)};
          }};
}

std::string suggest(const Bounds& bounds) {
  return fmt::format("z < {:.9g}", std::midpoint(bounds.min[2], bounds.max[2]));
}

}  // namespace

extern constinit const StepKind where_kind{
    .name = "where",
    .form = "EXPR",
    .title = "Expression",
    .help = "Keep the points for which it holds, such as 'z < 9 && intensity > 50'",
    .parameters = parameters,
    .reach = only_the_point,
    .plan = plan,
    .suggest = suggest,
};

}  // namespace cloudsieve

#include "steps/plan.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{.name = "CLASSES", .label = "Classes", .type = Parameter::Type::classes, .initial = "2,6"},
};

Plan plan(const Step& step, const Incoming& incoming) {
  const Field& field = incoming.require("classification");
  const auto is_listed = [classes = step.get<std::vector<Number>>(0)](const Columns& columns) {
    PointTest test{.any_clause = true};
    const ColumnView& column = columns.reads[0];
    for (const Number code : classes) test.clauses.push_back({column, keys_between(column.encoding, code, code)});
    return test;
  };
  return {.reads = {field.name}, .test = is_listed, .slider = field.name};
}

}  // namespace

extern constinit const StepKind class_kind{
    .name = "class",
    .form = "2,6",
    .title = "Classes",
    .help = "Keep the points whose classification is listed",
    .parameters = parameters,
    .reach = only_the_point,
    .plan = plan,
};

}  // namespace cloudsieve

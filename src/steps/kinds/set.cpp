#include "core/text.hpp"
#include "steps/conditions.hpp"
#include "steps/transforms.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{.name = "FIELD",
              .label = "Field",
              .type = Parameter::Type::text,
              .initial = "label",
              .help = "One that exists keeps its type, and a new one is float64"},
    Parameter{.name = "EXPR", .label = "Value", .type = Parameter::Type::expression, .initial = "0"},
};

/// It may be quoted, as in an expression.
std::string_view name_in(const Step& step) {
  const std::string_view name = trimmed(step.get<std::string>(0));
  const bool is_quoted = name.size() > 1 && name.front() == name.back() && (name[0] == '"' || name[0] == '\'');
  return is_quoted ? name.substr(1, name.size() - 2) : name;
}

void check(const Step& step) {
  // "z+=1" must not make a field called "z+".
  if (name_in(step).empty() ||
      std::string_view("+-*/%<>!&|:").find(trimmed(step.get<std::string>(0)).back()) != std::string::npos)
    throw UsageError("expected FIELD=EXPR, such as z=z+1");
}

std::string what_fits(const Encoding& encoding) {
  if (is_float(encoding.type)) return fmt::format("is {}", name_of(encoding.type));
  const KeyRange all = number_keys(encoding.type);
  return fmt::format("holds numbers from {:.12g} to {:.12g}", value_of(encoding, all.low),
                     value_of(encoding, all.high));
}

Plan plan(const Step& step, const Incoming& incoming) {
  const auto& expression = step.get<Expression>(1);
  const auto old = find_field(incoming.fields, name_in(step));
  Field field = old ? incoming.fields[*old] : Field{std::string(name_in(step)), {ScalarType::float64}};
  field.on_request = false;

  Plan plan{.reads = fields_in(step, expression, incoming), .writes = {field}, .follows_mask = true};
  if (old) {
    plan.reads.push_back(field.name);
    plan.fault = fmt::format(
        R"(--set {:.200}: a value does not fit "{}" in {}, which {}; limit it with min and max, or set a new field)",
        step.argument, field.name, incoming.name, what_fits(field.encoding));
  }
  if (old && incoming.fields[*old].on_request) {
    plan.findings.warnings.push_back(fmt::format(
        R"("{}" is derived from other data, which --set leaves as it is; it is saved as a field of its own)",
        field.name));
  }
  if (old && *old < 3) plan.moves = no_matrix;
  plan.derive = [expression, old](const Columns& columns) {
    columns.deriving.assign(program_of(expression, columns.reads), columns.reaching,
                            old ? columns.reads.back() : ColumnView{}, columns.writes[0], columns.faults);
  };
  return plan;
}

}  // namespace

extern constinit const StepKind set_kind{
    .name = "set",
    .form = "FIELD=EXPR",
    .title = "Set a field",
    .help = "Give a field, old or new, a value such as 'classification=if(z > 9, 5, 3)'",
    .parameters = parameters,
    .separator = '=',
    .reach = only_the_point,
    .plan = plan,
    .check = check,
};

}  // namespace cloudsieve

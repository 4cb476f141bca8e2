#include "steps/conditions.hpp"

#include "core/text.hpp"

namespace cloudsieve {
namespace {

using enum Operation;

/// The keys for which `field comparison number` holds; for unequal, those of equal.
KeyRange keys_comparing(const Encoding& encoding, Operation comparison, Number value) {
  const KeyRange all = number_keys(encoding.type);
  const KeyRange from = keys_passing(encoding, Side::low, value);
  const KeyRange up_to = keys_passing(encoding, Side::high, value);
  switch (comparison) {
    case greater_or_equal: return from;
    case less_or_equal: return up_to;
    case less: return from.empty() ? all : from.low == all.low ? KeyRange{} : KeyRange{all.low, from.low - 1};
    case greater: return up_to.empty() ? all : up_to.high == all.high ? KeyRange{} : KeyRange{up_to.high + 1, all.high};
    default: return from.common(up_to);
  }
}

Operation mirrored(Operation comparison) {
  switch (comparison) {
    case less: return greater;
    case greater: return less;
    case less_or_equal: return greater_or_equal;
    case greater_or_equal: return less_or_equal;
    default: return comparison;
  }
}

}  // namespace

std::vector<std::string> fields_in(const Step& step, const Expression& expression, const Incoming& incoming) {
  std::vector<std::string> fields;
  for (const Term& term : expression.terms) {
    if (term.operation != field) continue;
    const bool is_index = lower_case(term.field) == "index" && !find_field(incoming.fields, term.field);
    try {
      fields.emplace_back(is_index ? place_in_file : incoming.require(term.field).name);
    } catch (const Error& error) {
      throw Error("--{}: {}", step.kind->name, point_at(expression.text, term.place, error.what()));
    }
  }
  return fields;
}

std::vector<Instruction> program_of(const Expression& expression, std::span<const ColumnView> columns) {
  std::vector<Instruction> program;
  auto column = columns.begin();
  for (std::span<const Term> terms = expression.terms; !terms.empty();) {
    const auto starts = [&](Operation first, Operation second) {
      return terms.size() >= 3 && terms[0].operation == first && terms[1].operation == second &&
             terms[2].operation >= less;
    };
    if (const bool is_mirrored = starts(number, field); is_mirrored || starts(field, number)) {
      const Operation comparison = is_mirrored ? mirrored(terms[2].operation) : terms[2].operation;
      const KeyRange keys = keys_comparing(column->encoding, comparison, terms[is_mirrored ? 0 : 1].number);
      program.push_back({field, 0, *column++, true, keys});
      if (comparison == unequal) program.push_back({invert});
      terms = terms.subspan(3);
    } else {
      const Term& term = terms[0];
      program.push_back(
          {term.operation, static_cast<double>(term.number), term.operation == field ? *column++ : ColumnView{}});
      terms = terms.subspan(1);
    }
  }
  return program;
}

Plan plan_slabs(std::span<const double> centre, std::span<const Slab> slabs) {
  Plan plan;
  Expression inside;
  std::vector<Band> bands;
  for (const auto& [normal, thickness] : slabs) {
    inside.text +=
        fmt::format("{}abs({} * (x - {}) + {} * (y - {}) + {} * (z - {})) <= {}", inside.text.empty() ? "" : " && ",
                    normal[0], centre[0], normal[1], centre[1], normal[2], centre[2], thickness / 2);
    plan.reads.insert(plan.reads.end(), {"x", "y", "z"});
    const double offset = normal[0] * centre[0] + normal[1] * centre[1] + normal[2] * centre[2];
    bands.push_back({{normal[0], normal[1], normal[2], -offset}, thickness / 2});
  }
  inside.terms = parse_expression(inside.text);
  plan.test = [inside, bands](const Columns& columns) {
    return PointTest{.program = program_of(inside, columns.reads), .bands = bands, .position = columns.position};
  };
  return plan;
}

}  // namespace cloudsieve

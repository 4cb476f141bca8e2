#include "pipeline/point_tests.hpp"

#include "core/error.hpp"

namespace cloudsieve {
namespace {

using enum Operation;

KeyRange keys_between(const Encoding& encoding, Number low, Number high) {
  return fixed_keys(encoding, {Bound::Kind::value, low}, {Bound::Kind::value, high});
}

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

struct TestOf {
  ResidentCloud& cloud;
  const Schema& schema;

  [[nodiscard]] ColumnView view(std::string_view name) const {
    return cloud.view(*schema.require(name, cloud.header().name));
  }

  PointTest operator()(const auto& /*other*/) const { return {}; }

  PointTest operator()(const ClassStep& step) const {
    const ColumnView column = view("classification");
    PointTest test{.any_clause = true};
    for (const Number value : step.classes)
      test.clauses.push_back({column, keys_between(column.encoding, value, value)});
    return test;
  }

  PointTest operator()(const CropStep& crop) const {
    PointTest test;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const ColumnView column = cloud.view(*schema.columns[axis]);
      test.clauses.push_back({column, keys_between(column.encoding, crop.min[axis], crop.max[axis])});
    }
    return test;
  }

  PointTest operator()(const LassoStep& lasso) const {
    return {.polygon = lasso.corners, .polygon_view = lasso.view, .position = cloud.position(schema)};
  }

  PointTest operator()(const WhereStep& where) const {
    const auto column_of = [&](const Term& term) {
      try {
        return view(term.field);
      } catch (const Error& error) {
        throw Error("--where: {}", point_at(where.text, term.place, error.what()));
      }
    };
    PointTest test{.bands = where.bands, .position = cloud.position(schema)};
    for (std::span<const Term> terms = where.terms; !terms.empty();) {
      const auto starts = [&](Operation first, Operation second) {
        return terms.size() >= 3 && terms[0].operation == first && terms[1].operation == second &&
               terms[2].operation >= less;
      };
      if (const bool is_mirrored = starts(number, field); is_mirrored || starts(field, number)) {
        const Operation comparison = is_mirrored ? mirrored(terms[2].operation) : terms[2].operation;
        const ColumnView column = column_of(terms[is_mirrored ? 1 : 0]);
        test.program.push_back(
            {field, 0, column, true, keys_comparing(column.encoding, comparison, terms[is_mirrored ? 0 : 1].number)});
        if (comparison == unequal) test.program.push_back({invert});
        terms = terms.subspan(3);
      } else {
        const Term& term = terms[0];
        test.program.push_back({term.operation, static_cast<double>(term.number),
                                term.operation == field ? column_of(term) : ColumnView{}});
        terms = terms.subspan(1);
      }
    }
    return test;
  }
};

}  // namespace

KeyRange fixed_keys(const Encoding& encoding, const Bound& low, const Bound& high) {
  KeyRange keys = number_keys(encoding.type);
  if (low.kind == Bound::Kind::value) keys = keys.common(keys_passing(encoding, Side::low, low.number));
  if (high.kind == Bound::Kind::value) keys = keys.common(keys_passing(encoding, Side::high, high.number));
  return keys;
}

PointTest point_test(ResidentCloud& cloud, const Schema& schema, const Action& action) {
  return std::visit(TestOf{cloud, schema}, action);
}

}  // namespace cloudsieve

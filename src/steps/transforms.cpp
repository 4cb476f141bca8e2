#include "steps/transforms.hpp"

#include "core/crs/units.hpp"
#include "steps/splats.hpp"

namespace cloudsieve {
namespace {

/// Three fields that go through a matrix together.
struct Triple {
  Matrix matrix;
  bool keeps_length;
};

/// Makes the plan read these fields and write them again as floats, if the points have them all.
bool rewrite(Plan& plan, const Incoming& incoming, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (!find_field(incoming.fields, name)) return false;
  }
  for (const std::string& name : names) {
    Field field = incoming.require(name);
    plan.reads.push_back(field.name);
    field.encoding = {field.encoding.type == ScalarType::float64 ? ScalarType::float64 : ScalarType::float32};
    plan.writes.push_back(std::move(field));
  }
  return true;
}

/// With `always_turns`, directions are rewritten even if this matrix leaves them as they are.
Plan plan_moving(const Matrix& matrix, const Incoming& incoming, bool always_turns) {
  Plan plan{.reads = {"x", "y", "z"}, .writes = moved_position(), .moves = matrix};
  plan.crs = moved_system(incoming.crs, matrix, plan.findings.warnings);
  std::vector<Triple> triples{{matrix, false}};
  Matrix linear = matrix;
  for (auto& row : linear) row[3] = 0;
  if (always_turns || linear != identity) {
    for (const std::string prefix : {"n", "normal_", "normal"}) {
      if (rewrite(plan, incoming, {prefix + 'x', prefix + 'y', prefix + 'z'}))
        triples.push_back({normal_matrix(matrix), true});
    }
    // How far a LAS waveform's pulse travels in a picosecond.
    if (rewrite(plan, incoming, {"x_t", "y_t", "z_t"})) triples.push_back({linear, false});
  }
  plan.derive = [triples](const Columns& columns) {
    for (std::size_t i = 0; i < triples.size(); ++i) {
      const auto three = [&](const std::vector<ColumnView>& all) {
        return std::array{all[3 * i], all[3 * i + 1], all[3 * i + 2]};
      };
      columns.deriving.transform(three(columns.reads), columns.live, triples[i].matrix, triples[i].keeps_length,
                                 three(columns.writes));
    }
  };
  move_splats(plan, incoming, always_turns);
  return plan;
}

}  // namespace

Matrix matrix_of(std::span<const double> numbers) {
  Matrix matrix;
  for (std::size_t i = 0; i < 12; ++i) matrix[i / 4][i % 4] = numbers[i];
  return matrix;
}

Plan plan_transform(const Matrix& matrix, const Incoming& incoming) { return plan_moving(matrix, incoming, false); }

Plan plan_found_motion(const Incoming& incoming) {
  Plan plan = plan_moving(identity, incoming, true);
  plan.moves = no_matrix;
  plan.searched = 0;
  plan.derive = [incoming](const Columns& columns) {
    plan_moving(columns.found.moves.value_or(identity), incoming, true).derive(columns);
  };
  return plan;
}

}  // namespace cloudsieve

// A splat has a quaternion, w first, in rot_0 to rot_3, and the logarithms of its radii in scale_0 to scale_2.

#include "steps/splats.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "steps/conditions.hpp"

namespace cloudsieve {
namespace {

/// A matrix that was typed with a few digits is a rotation within this.
constexpr double tolerance = 1e-4;

bool is_near_identity(const glm::dmat3& matrix) {
  const glm::dmat3 rest = matrix - glm::dmat3(1);
  return glm::length(rest[0]) + glm::length(rest[1]) + glm::length(rest[2]) < tolerance;
}

void assign(Plan& plan, const Incoming& incoming, const std::string& field, const std::string& text) {
  const Expression value{text, parse_expression(text)};
  plan.derive = [value, earlier = plan.derive, first_read = plan.reads.size(),
                 written = plan.writes.size()](const Columns& columns) {
    earlier(columns);
    columns.deriving.assign(program_of(value, std::span(columns.reads).subspan(first_read)), columns.live, {},
                            columns.writes[written], columns.faults);
  };
  for (const Term& term : value.terms) {
    if (term.operation == Operation::field) plan.reads.push_back(term.field);
  }
  plan.writes.push_back(incoming.require(field));
}

}  // namespace

void move_splats(Plan& plan, const Incoming& incoming, bool always_turns) {
  const auto has = [&](const char* name) {
    const auto index = find_field(incoming.fields, name);
    return index && is_float(incoming.fields[*index].encoding.type);
  };
  if (!std::ranges::all_of(std::array{"rot_0", "rot_1", "rot_2", "rot_3", "scale_0", "scale_1"}, has)) return;
  glm::dmat3 linear;
  for (int i = 0; i < 9; ++i) linear[i % 3][i / 3] = plan.moves[i / 3][i % 3];
  // An ellipsoid is its own image through its centre, so a negative factor makes a rotation of a mirror.
  const double factor = std::cbrt(glm::determinant(linear));
  const glm::dmat3 rotation = linear / factor;
  if (!is_near_identity(glm::transpose(rotation) * rotation)) {
    plan.findings.warnings.push_back(fmt::format(
        "the Gaussian splats of {} keep their shapes, since this transform does not scale all directions alike",
        incoming.name));
    return;
  }
  for (const char* radius : {"scale_0", "scale_1", "scale_2"}) {
    if (!always_turns && has(radius) && std::abs(std::abs(factor) - 1) > 1e-12)
      assign(plan, incoming, radius, fmt::format("{} + {}", radius, std::log(std::abs(factor))));
  }
  const bool turns = always_turns || !is_near_identity(rotation);
  if (turns) {
    const glm::dquat q = glm::normalize(glm::quat_cast(rotation));
    const std::array<std::array<double, 4>, 4> product{
        {{q.w, -q.x, -q.y, -q.z}, {q.x, q.w, -q.z, q.y}, {q.y, q.z, q.w, -q.x}, {q.z, -q.y, q.x, q.w}}};
    for (std::size_t i = 0; i < product.size(); ++i) {
      const auto [w, x, y, z] = product[i];
      assign(plan, incoming, fmt::format("rot_{}", i),
             fmt::format("{} * rot_0 + {} * rot_1 + {} * rot_2 + {} * rot_3", w, x, y, z));
    }
  }
  if ((turns || factor < 0) && has("f_rest_0")) {
    plan.findings.warnings.push_back(fmt::format(
        "the Gaussian splats of {} turn, but the colours that change with the view (f_rest) do not", incoming.name));
  }
}

}  // namespace cloudsieve

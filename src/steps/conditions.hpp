#pragma once

// What the steps that judge or compute by an expression share.

#include "steps/plan.hpp"

namespace cloudsieve {

/// The field of each term that has one, in order. Throws an Error that points at one that is missing.
std::vector<std::string> fields_in(const Step& step, const Expression& expression, const Incoming& incoming);

/// `columns` are those of fields_in().
std::vector<Instruction> program_of(const Expression& expression, std::span<const ColumnView> columns);

struct Slab {
  std::array<double, 3> normal;  ///< Of unit length.
  double thickness;
};

/// Keeps the points that lie in all of some slabs through one centre.
Plan plan_slabs(std::span<const double> centre, std::span<const Slab> slabs);

}  // namespace cloudsieve

#pragma once

// What the steps that move points by a matrix share.

#include <cmath>

#include "steps/plan.hpp"

namespace cloudsieve {

/// For Plan::moves, where the points move in a way that no matrix says.
inline constexpr Matrix no_matrix{{{NAN, NAN, NAN, NAN}, {NAN, NAN, NAN, NAN}, {NAN, NAN, NAN, NAN}}};

/// From its first twelve numbers, row by row.
Matrix matrix_of(std::span<const double> numbers);

/// Moves the points, and turns the fields that are directions with them.
Plan plan_transform(const Matrix& matrix, const Incoming& incoming);
/// The same for a rigid motion that the plan's search, which the caller adds, leaves in Findings::moves.
Plan plan_found_motion(const Incoming& incoming);

}  // namespace cloudsieve

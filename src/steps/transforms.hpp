#pragma once

// What the steps that move points by a matrix share.

#include "steps/plan.hpp"

namespace cloudsieve {

/// From its first twelve numbers, row by row.
Matrix matrix_of(std::span<const double> numbers);

/// Moves the points, and turns the fields that are directions with them.
Plan plan_transform(const Matrix& matrix, const Incoming& incoming);

}  // namespace cloudsieve

#pragma once

#include <optional>

#include "core/matrix.hpp"

namespace cloudsieve {

/// Nothing for a matrix that flattens space.
std::optional<Matrix> affine_inverse(const Matrix& matrix);

}  // namespace cloudsieve

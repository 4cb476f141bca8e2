#pragma once

// The principal axes of a neighbourhood. Only the algorithms' source files include this.

#include "compute/system.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {

template <class Real>
using Square = std::array<std::array<Real, 3>, 3>;

struct Plane {
  std::array<float, 3> normal;
  /// (λ2 − λ3) / λ1, λ2 / λ1 and λ3 / λ1, for eigenvalues λ1 ≥ λ2 ≥ λ3. NaN if all points are one.
  float gap;
  float breadth;
  float thickness;
};

/// By Jacobi's rotations, which need only operations that every device rounds alike.
template <class Real>
DEVICE Plane fit_plane(Square<Real> a) {
  Square<Real> vectors{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const Real negligible = std::numeric_limits<Real>::epsilon() / 64 * (a[0][0] + a[1][1] + a[2][2]);
  KEEP_LOOP
  for (int sweep = 0; sweep < 8; ++sweep) {
    UNROLL
    for (std::size_t p = 0; p < 3; ++p) {
      const std::size_t q = (p + 1) % 3;
      const std::size_t r = (p + 2) % 3;
      if (!(std::abs(a[p][q]) > negligible)) continue;
      const Real half = (a[q][q] - a[p][p]) / 2;
      const Real tangent = a[p][q] / (half + std::copysign(std::sqrt(half * half + a[p][q] * a[p][q]), half));
      const Real cosine = 1 / std::sqrt(tangent * tangent + 1);
      const auto rotate = [&](Real& u, Real& v) {
        const Real turned = cosine * (u - tangent * v);
        v = cosine * (v + tangent * u);
        u = turned;
      };
      a[p][p] -= tangent * a[p][q];
      a[q][q] += tangent * a[p][q];
      a[p][q] = a[q][p] = 0;
      rotate(a[r][p], a[r][q]);
      a[p][r] = a[r][p];
      a[q][r] = a[r][q];
      for (std::size_t axis = 0; axis < 3; ++axis) rotate(vectors[p][axis], vectors[q][axis]);
    }
  }
  const auto order = [&](std::size_t i, std::size_t j) {
    if (a[j][j] >= a[i][i]) return;
    std::swap(a[i][i], a[j][j]);
    std::swap(vectors[i], vectors[j]);
  };
  order(0, 1);
  order(1, 2);
  order(0, 1);
  const auto narrow = [](Real value) { return static_cast<float>(value); };
  return {{narrow(vectors[0][0]), narrow(vectors[0][1]), narrow(vectors[0][2])},
          narrow(a[1][1] - a[0][0]) / narrow(a[2][2]),
          narrow(a[1][1]) / narrow(a[2][2]),
          narrow(a[0][0]) / narrow(a[2][2])};
}

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE

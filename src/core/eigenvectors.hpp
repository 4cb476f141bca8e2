#pragma once

#include <array>
#include <cmath>
#include <cstddef>

namespace cloudsieve {

template <std::size_t N>
using SquareMatrix = std::array<std::array<double, N>, N>;

template <std::size_t N>
struct Eigenvectors {
  std::array<double, N> values{};  ///< In no order.
  SquareMatrix<N> vectors{};       ///< A row of unit length for each.
};

/// Of a small symmetric matrix, by Jacobi's rotations.
template <std::size_t N>
Eigenvectors<N> eigenvectors_of(SquareMatrix<N> a) {
  Eigenvectors<N> eigen;
  for (std::size_t i = 0; i < N; ++i) eigen.vectors[i][i] = 1;
  for (int sweep = 0; sweep < 12; ++sweep) {
    for (std::size_t p = 0; p < N; ++p) {
      for (std::size_t q = p + 1; q < N; ++q) {
        if (!(std::abs(a[p][q]) > 1e-18 * (std::abs(a[p][p]) + std::abs(a[q][q])))) continue;
        const double half = (a[q][q] - a[p][p]) / 2;
        const double tangent = a[p][q] / (half + std::copysign(std::hypot(half, a[p][q]), half));
        const double cosine = 1 / std::hypot(tangent, 1.0);
        const auto rotate = [&](double& u, double& v) {
          const double turned = cosine * (u - tangent * v);
          v = cosine * (v + tangent * u);
          u = turned;
        };
        for (std::size_t i = 0; i < N; ++i) rotate(a[i][p], a[i][q]);
        for (std::size_t i = 0; i < N; ++i) rotate(a[p][i], a[q][i]);
        for (std::size_t i = 0; i < N; ++i) rotate(eigen.vectors[p][i], eigen.vectors[q][i]);
      }
    }
  }
  for (std::size_t i = 0; i < N; ++i) eigen.values[i] = a[i][i];
  return eigen;
}

}  // namespace cloudsieve

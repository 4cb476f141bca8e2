#pragma once

// Elementary functions from the four operations alone. The GPU's and the C library's round differently from each other,
// and these give the same bits on both, within a few units of the last place.

#include <numbers>

#include "compute/keys.hpp"

namespace cloudsieve {

/// x + x s / 3 + x s^2 / 5 + ...: atanh(x) for s = x^2, and atan(x) for s = -x^2.
constexpr double odd_series(double x, double s, int terms) {
  double tail = 0;
  for (int k = terms; k > 0; --k) tail = (tail + 1.0 / (2 * k + 1)) * s;
  return x + x * tail;
}

HOST_DEVICE inline double portable_log(double x) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (x == 0) return -infinity;
  if (!(x > 0 && x < infinity)) return x > 0 ? x : std::numeric_limits<double>::quiet_NaN();
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --exponent;
  }
  const double ratio = (mantissa - 1) / (mantissa + 1);
  return exponent * std::numbers::ln2 + 2 * odd_series(ratio, ratio * ratio, 11);
}

HOST_DEVICE inline double portable_atan2(double y, double x) {
  constexpr double pi = std::numbers::pi;
  if (std::isnan(x) || std::isnan(y)) return std::numeric_limits<double>::quiet_NaN();
  const double small = std::min(std::abs(x), std::abs(y));
  const double large = std::max(std::abs(x), std::abs(y));
  double slope = small == 0 ? 0 : small == large ? 1 : small / large;
  // Beyond tan(pi / 8) the series is slow, so the angle is taken from the diagonal.
  const bool is_steep = slope > std::numbers::sqrt2 - 1;
  if (is_steep) slope = (slope - 1) / (slope + 1);
  double angle = (is_steep ? pi / 4 : 0) + odd_series(slope, -slope * slope, 21);
  if (std::abs(y) > std::abs(x)) angle = pi / 2 - angle;
  return std::copysign(std::signbit(x) ? pi - angle : angle, y);
}

}  // namespace cloudsieve

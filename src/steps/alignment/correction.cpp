#include "steps/alignment/correction.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "core/eigenvectors.hpp"

namespace cloudsieve {
namespace {

// A stiffness is the mean squared change in the gaps, for a motion that moves the points by 1. A shift straight out of
// a plane has 1, and a shift along ground that slopes by one in ten has 0.01.

/// Below this it is the rounding of floats.
constexpr double least_stiffness = 1e-6;
/// Below this, which is half a degree of slope, a fit is not to be trusted.
constexpr double firm_stiffness = 1e-4;
/// Noise in the normals stiffens even a plane, by less than this. It shows in their discords as much as in their means.
constexpr double most_from_noise = 0.02;
constexpr double noise_share = 0.5;

double dot(const Twist& a, const Twist& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

/// aᵀ M b, for the lower triangle of M.
double product(const Twist& a, const std::array<double, 21>& matrix, const Twist& b) {
  double sum = 0;
  for (std::size_t row = 0; row < 6; ++row) {
    for (std::size_t column = 0; column < 6; ++column) {
      const std::size_t lower = std::max(row, column);
      sum += a[row] * matrix[lower * (lower + 1) / 2 + std::min(row, column)] * b[column];
    }
  }
  return sum;
}

/// Turns about the pairs' middle, and shifts, that each move them by about 1, so that the two kinds can be compared.
struct Basis {
  Position middle;
  double radius;

  explicit Basis(const std::array<double, 5>& moments)
      : middle{moments[0] / moments[4], moments[1] / moments[4], moments[2] / moments[4]} {
    const double away = distance_between(middle, {});
    radius = std::sqrt(std::max(moments[3] / moments[4] - away * away, 1e-12));
  }

  [[nodiscard]] Twist twist(const std::array<double, 6>& amounts) const {
    Twist twist{};
    for (std::size_t axis = 0; axis < 3; ++axis) twist[axis] = amounts[axis] / radius;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::size_t a = (axis + 1) % 3;
      const std::size_t b = (axis + 2) % 3;
      twist[3 + axis] = amounts[3 + axis] - (twist[a] * middle[b] - twist[b] * middle[a]);
    }
    return twist;
  }
};

constexpr std::size_t sectors = 12;

/// Round the pairs' middle, across the axis along which they spread least.
std::array<PairSums<float>, sectors> sums_by_sector(std::span<const Pair> pairs) {
  Position middle{};
  Position spread{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (const Pair& pair : pairs) middle[axis] += pair.place[axis] / static_cast<double>(pairs.size());
    for (const Pair& pair : pairs) spread[axis] += std::abs(pair.place[axis] - middle[axis]);
  }
  const std::size_t flat = std::ranges::min_element(spread) - spread.begin();
  std::array<PairSums<float>, sectors> sums;
  for (const Pair& pair : pairs) {
    const auto along = [&](std::size_t axis) { return pair.place[axis % 3] - middle[axis % 3]; };
    const double turns = std::atan2(along(flat + 1), along(flat + 2)) / (2 * std::numbers::pi) + 1;
    sums[static_cast<std::size_t>(turns * sectors) % sectors].add(pair, pair.trust);
  }
  return sums;
}

}  // namespace

Correction correction_for(const PairSums<double>& sums) {
  const double weight = sums.moments[4];
  const Basis basis(sums.moments);
  std::array<Twist, 6> units{};
  for (std::size_t i = 0; i < 6; ++i) {
    units[i][i] = 1;
    units[i] = basis.twist(units[i]);
  }
  SquareMatrix<6> stiffness{};
  for (std::size_t i = 0; i < 36; ++i)
    stiffness[i / 6][i % 6] = product(units[i / 6], sums.stiffness, units[i % 6]) / weight;

  Correction correction;
  std::array<double, 6> amounts{};
  const auto [values, vectors] = eigenvectors_of(stiffness);
  for (std::size_t way = 0; way < 6; ++way) {
    const Twist twist = basis.twist(vectors[way]);
    const double noise = product(twist, sums.noise, twist) / weight;
    const bool is_held = values[way] > std::max(least_stiffness, std::min(noise / noise_share, most_from_noise));
    const bool is_free = !is_held || values[way] < firm_stiffness;
    if (is_held) correction.stiffness = std::min(correction.stiffness, values[way]);
    correction.freedom.ways += is_free ? 1 : 0;
    for (std::size_t i = 0; i < 6; ++i) {
      if (is_held) amounts[i] -= vectors[way][i] * dot(twist, sums.pull) / (weight * values[way]);
      if (is_free) correction.freedom.shares[i] += vectors[way][i] * vectors[way][i];
    }
  }
  const Twist twist = correction.twist = basis.twist(amounts);
  const Position& middle = basis.middle;
  correction.motion = rigid_motion({2, twist[0], twist[1], twist[2]}, middle,
                                   {middle[0] + amounts[3], middle[1] + amounts[4], middle[2] + amounts[5]});
  correction.length = std::sqrt(dot(amounts, amounts));
  return correction;
}

double median_gap(std::span<const Pair> pairs, const Twist& twist) {
  std::array<float, 6> narrow{};
  std::ranges::transform(twist, narrow.begin(), [](double amount) { return static_cast<float>(amount); });
  std::vector<float> gaps;
  gaps.reserve(pairs.size());
  for (const Pair& pair : pairs) gaps.push_back(std::sqrt(pair.trust) * std::abs(pair.gap_after(narrow)));
  const auto middle = gaps.begin() + std::ssize(gaps) / 2;
  std::ranges::nth_element(gaps, middle);
  return *middle;
}

std::optional<Correction> correction_by_stable_part(std::span<const Pair> pairs, double median) {
  constexpr std::size_t judges = 256;
  if (pairs.size() < judges) return std::nullopt;
  const std::array sums = sums_by_sector(pairs);
  std::vector<Pair> few(judges);
  for (std::size_t i = 0; i < judges; ++i) few[i] = pairs[i * pairs.size() / judges];

  std::optional<Correction> best;
  double least = median / 2;
  for (std::size_t first = 0; first < sectors; ++first) {
    PairSums<double> part;
    for (std::size_t length = 1; length <= sectors / 2; ++length) {
      part.add(sums[(first + length) % sectors]);
      if (length % 3 != 0 || part.moments[4] == 0) continue;
      const Correction correction = correction_for(part);
      const double gap = median_gap(few, correction.twist);
      if (gap >= least) continue;
      least = gap;
      best = correction;
    }
  }
  return best;
}

}  // namespace cloudsieve

#pragma once

// The device's share of aligning two clouds; steps/alignment/ has the rest. Nothing here depends on the order of a
// set's points or on the back end, to the last bit.

#include <optional>
#include <span>
#include <vector>

#include "compute/algorithms.hpp"
#include "compute/spatial/point_set.hpp"
#include "core/bounds.hpp"
#include "core/progress.hpp"
#include "core/rigid.hpp"

namespace cloudsieve {

/// Some of a set's points, no two in one spot, in no fixed order.
struct PointSample {
  Allocation positions;  ///< Of type Position.
  std::uint32_t count = 0;
};

/// Coordinates from -1 to 1 over the region that two clouds share, so that floats will do.
struct LocalFrame {
  Position centre;
  double unit;  ///< A power of two.

  /// The side of a cell, in the frame's units. Each level's is twice that of the one below.
  static constexpr double cell_at(int level) { return 0x1p-19 * static_cast<double>(1 << level); }
  static constexpr int levels = 21;
};

/// A sample along the Morton curve, where the cells of every level are runs.
struct SortedSample {
  PointSample sample;
  Allocation order;
  /// For each place on the curve, how many of the levels, from the lowest, have a cell that starts there.
  std::vector<std::uint8_t> starting_levels;
};

/// A cloud as a piece of surface for each cell of one level, in the order of the curve.
struct Patches {
  std::uint32_t count = 0;
  Allocation centroids;             ///< Three floats each, in the local frame.
  Allocation points;                ///< The Position of one of each cell's own points. Only the finest level has them.
  Allocation normals;               ///< Floats: every x, then every y, then every z.
  std::optional<PointSet> indexed;  ///< The centroids.
};

/// A small motion in the local frame: a turn about its centre, as a vector in radians, and then a shift.
using Twist = std::array<double, 6>;

/// A moving patch and the nearest of the reference's, in the local frame.
struct Pair {
  std::array<float, 3> place;
  std::array<float, 3> normal;   ///< Halfway between their two normals,
  std::array<float, 3> discord;  ///< and half the difference.
  float gap;                     ///< Along the normal.
  float trust;                   ///< 1 if the normals agree, and 0 if there is no pair.

  /// How a twist changes a length along `direction`, at the pair's place.
  [[nodiscard]] constexpr std::array<float, 6> slopes(const std::array<float, 3>& direction) const {
    const auto [x, y, z] = direction;
    return {place[1] * z - place[2] * y, place[2] * x - place[0] * z, place[0] * y - place[1] * x, x, y, z};
  }
  [[nodiscard]] constexpr float gap_after(const std::array<float, 6>& twist) const {
    const std::array<float, 6> slope = slopes(normal);
    float after = gap;
    for (std::size_t i = 0; i < 6; ++i) after += slope[i] * twist[i];
    return after;
  }
};

struct Pairs {
  Pairs(Device& device, std::uint32_t size) : count(size), pairs(device.arena(), size), partners(device.arena(), size) {
    device.fill(partners.data(), 0xFF, size * sizeof(std::uint32_t));
  }

  std::uint32_t count;
  Scratch<Pair> pairs;
  Scratch<std::uint32_t> partners;  ///< The reference's patch for each, or ~0.
  std::vector<Pair> glimpse;        ///< A few thousand of them, evenly spread, on the host.
};

/// Weighted sums over the pairs. A symmetric matrix is its lower triangle, row by row.
template <class Real>
struct PairSums {
  std::array<Real, 21> stiffness{};  ///< Of the products of the normals' slopes,
  std::array<Real, 21> noise{};      ///< and of the discords'.
  std::array<Real, 6> pull{};        ///< Of the slopes times the gap.
  std::array<Real, 5> moments{};     ///< Of x, y and z, of the squared length, and of 1.

  constexpr void add(const Pair& pair, float weight) {
    const std::array<float, 6> slopes = pair.slopes(pair.normal);
    const std::array<float, 6> discords = pair.slopes(pair.discord);
    for (std::size_t row = 0; row < 6; ++row) {
      pull[row] += weight * slopes[row] * pair.gap;
      for (std::size_t column = 0; column <= row; ++column) {
        stiffness[row * (row + 1) / 2 + column] += weight * slopes[row] * slopes[column];
        noise[row * (row + 1) / 2 + column] += weight * discords[row] * discords[column];
      }
    }
    const auto [x, y, z] = pair.place;
    const std::array<float, 5> terms{x, y, z, x * x + y * y + z * z, 1};
    for (std::size_t i = 0; i < 5; ++i) moments[i] += weight * terms[i];
  }

  void add(const PairSums<float>& more) {
    const auto add_all = [](auto& total, const auto& terms) {
      for (std::size_t i = 0; i < total.size(); ++i) total[i] += terms[i];
    };
    add_all(stiffness, more.stiffness);
    add_all(noise, more.noise);
    add_all(pull, more.pull);
    add_all(moments, more.moments);
  }
};

/// How a pair's weight falls as its gap grows to a given scale.
enum class Weights : std::uint8_t {
  cauchy,  ///< To a half. Even a far pair pulls a little.
  tukey,   ///< To nothing.
};

/// Each of these waits for the device, and `progress` may throw to stop it.
class Pairing : public Algorithms {
 public:
  using Algorithms::Algorithms;

  /// About so many of the points within `region`, chosen by their coordinates alone. The set is not empty.
  virtual PointSample sample(const PointSet& set, const Bounds& region, std::uint32_t wanted) = 0;
  /// The sample lies within the frame, and is not empty.
  virtual SortedSample sort(PointSample sample, const LocalFrame& frame) = 0;
  /// A patch for each run of the sample, or of finer patches. `starts` ends with the end of the last run.
  virtual Patches patches_of(const SortedSample& sorted, const LocalFrame& frame,
                             std::span<const std::uint32_t> starts) = 0;
  virtual Patches patches_of(const Patches& finer, std::span<const std::uint32_t> starts) = 0;

  /// Pairs centroids that are at most `reach` apart after `pose`. Both are in the local frame.
  virtual void pair(const Patches& moving, const Matrix& pose, const Patches& reference, double reach,
                    Pairs& pairs) = 0;
  /// Measures those pairs again, from one point of each moving patch to the nearest of all the reference's points.
  /// `world_pose` is the same motion as `pose`, in the clouds' own coordinates.
  virtual void pair_points(const Patches& moving, const Matrix& pose, const Matrix& world_pose, const Patches& patches,
                           PointSet& reference, const LocalFrame& frame, Pairs& pairs, const Progress& progress) = 0;
  /// Weighted by the gaps that the twist would leave.
  virtual PairSums<double> sum(const Pairs& pairs, const Twist& twist, Weights weights, double scale) = 0;

  /// From each point of the sample, after `pose`, to the nearest of the reference. In no fixed order.
  virtual std::vector<double> squared_distances(const PointSample& sample, const Matrix& pose, PointSet& reference,
                                                const Progress& progress) = 0;
};

}  // namespace cloudsieve

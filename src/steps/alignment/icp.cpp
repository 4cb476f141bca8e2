#include "steps/alignment/icp.hpp"

#include <algorithm>
#include <numeric>

#include "steps/alignment/pyramid.hpp"

namespace cloudsieve {
namespace {

/// Weighing the pairs again costs far less than finding them again.
constexpr int weighings = 3;
/// The scale of the weights, in median gaps. The strict one lets go of ground that has changed. Once that is done the
/// median is that of the noise, and the lenient one makes use of all the rest.
constexpr double strict_medians = 1.5;
constexpr double lenient_medians = 9;
/// Fewer would not fix the six ways to move.
constexpr std::ptrdiff_t fewest_pairs = 6;
constexpr int most_pairings = 60;
/// The overlap and the RMS are of one point in so many, within these limits.
constexpr std::uint32_t points_to_one_judged = 24;
constexpr std::uint32_t fewest_judged = 4096;
constexpr std::uint32_t most_judged = 65'536;

/// The finest patches are one to so many points, within these limits. More would cost time, and move the fit by less
/// than its noise does,
constexpr std::uint32_t points_to_a_patch = 24;
constexpr std::uint32_t fewest_patches = 2500;
constexpr std::uint32_t most_patches = 60'000;
/// unless the surfaces hold it as weakly as gentle ground does. It is then done again, with more.
constexpr double weak_stiffness = 0.03;
constexpr std::uint32_t points_to_a_weak_patch = 5;

// These are in cells.
/// Once a coarser level has settled, a true pair is no farther apart.
constexpr double settled_reach = 2.5;
/// A level is done when a correction is shorter.
constexpr double tolerance = 0.02;
/// Pairs may be swapped to and fro for ever. A pose that moves less than this has converged all the same.
constexpr double jitter = 0.03;
/// Even among leaves, half of the pairs are closer than this along their normals if the pose is right.
constexpr double ill_fitting_gap = 0.45;
/// While far off, most gaps may be small, as on the ground, and only the large ones know the way.
constexpr double first_scale = 0.5;
constexpr double least_scale = 1e-6;

/// Of the surfaces that face along an axis. Each axis is judged by itself, since the ground fits at any heading.
double share_apart(std::span<const Pair> pairs, std::size_t axis, double cell) {
  double apart = 0;
  double all = 0;
  for (const Pair& pair : pairs) {
    const double facing = pair.normal[axis] * pair.normal[axis];
    all += facing;
    if (std::abs(pair.gap) > ill_fitting_gap * cell) apart += facing;
  }
  return all > 0 ? apart / all : 0;
}

Alignment::Outcome outcome_of(const Correction& last, std::span<const Pair> pairs, double cell) {
  if (last.length > jitter * cell) return Alignment::Outcome::still_moving;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (share_apart(pairs, axis, cell) > 0.5) return Alignment::Outcome::ill_fitting;
  }
  return Alignment::Outcome::converged;
}

class Icp {
 public:
  Icp(Device& device, Pyramid pyramid, double reach, const std::function<void(const Matrix&)>& show)
      : device_(device), pyramid_(std::move(pyramid)), reach_(reach / pyramid_.frame.unit), show_(show) {}

  /// `start` is a fit by fewer patches, so it is not far off.
  Alignment run(PointSet& reference, const std::optional<Matrix>& start, const Progress& progress) {
    Alignment result;
    pose_ = start ? local_pose(*start) : identity;
    std::vector<Pyramid::Level>& levels = pyramid_.levels;
    std::optional<Pairs> pairs;
    for (std::size_t i = levels.size(); i-- > 0;) {
      const double done = 1 - static_cast<double>(i + 1) / static_cast<double>(levels.size());
      const auto last = settle(levels[i], !start && i + 1 == levels.size(),
                               pairs.emplace(device_, levels[i].moving.count), part_of(progress, done, done));
      if (!last && i == 0) return {};
      if (!last) continue;
      result.outcome = outcome_of(*last, pairs->glimpse, levels[i].cell);
      result.stiffness = last->stiffness;
      // Gentle slopes may drown in the noise of small patches, and still hold larger ones.
      if (i >= 1 || i + 1 == levels.size() || last->freedom.ways < result.freedom.ways) result.freedom = last->freedom;
    }
    // Centroids lie a little inside a curved surface, and the two clouds' do not lie alike.
    pairing_->pair_points(levels[0].moving, pose_, world_pose(), levels[0].reference, reference, pyramid_.frame, *pairs,
                          part_of(progress, 1, 1));
    correct(*pairs, Weights::tukey, lenient_medians, least_scale * levels[0].cell, weighings + 1);
    result.pose = world_pose();
    result.shift = distance_between(moved_by(pose_, {}), {}) * pyramid_.frame.unit;
    return result;
  }

 private:
  /// Returns the last correction, or nothing if there are no pairs.
  std::optional<Correction> settle(const Pyramid::Level& level, bool is_far, Pairs& pairs, const Progress& progress) {
    const double cell = level.cell;
    bool has_tried_parts = false;
    std::optional<Correction> last;
    for (int round = 0; round < most_pairings; ++round) {
      // Two points within reach may be in cells whose centroids are farther apart.
      const double reach = is_far ? reach_ + cell : std::min(reach_ + cell, settled_reach * cell);
      const Matrix paired_pose = pose_;
      if (progress) progress(0);
      pairing_->pair(level.moving, pose_, level.reference, reach, pairs);
      last = correct(pairs, Weights::cauchy, strict_medians, (is_far ? first_scale : least_scale) * cell, weighings);
      if (!last) break;
      if (last->length > tolerance * cell) continue;
      if (std::exchange(is_far, false)) continue;
      if (std::exchange(has_tried_parts, true)) break;
      const auto better = correction_by_stable_part(pairs.glimpse, median_gap(pairs.glimpse, last->twist));
      if (!better || better->length < tolerance * cell) break;
      // In place of the last correction, since both start from the same pairs.
      pose_ = better->motion * paired_pose;
    }
    return last;
  }

  std::optional<Correction> correct(Pairs& pairs, Weights weights, double medians, double least, int rounds) {
    std::erase_if(pairs.glimpse, [](const Pair& pair) { return pair.trust == 0; });
    if (std::ssize(pairs.glimpse) < fewest_pairs) return std::nullopt;
    Correction correction;
    for (int round = 0; round < rounds; ++round) {
      const double scale = std::max(medians * median_gap(pairs.glimpse, correction.twist), least);
      correction = correction_for(pairing_->sum(pairs, correction.twist, weights, scale));
    }
    pose_ = correction.motion * pose_;
    if (show_) show_(world_pose());
    return correction;
  }

  /// The turn is the same in both frames, and the shift is small until it is added to the centre.
  [[nodiscard]] Matrix world_pose() const {
    const auto& [centre, unit] = pyramid_.frame;
    Matrix pose = pose_;
    for (std::size_t row = 0; row < 3; ++row) {
      pose[row][3] *= unit;
      for (std::size_t i = 0; i < 3; ++i) pose[row][3] += (identity[row][i] - pose[row][i]) * centre[i];
    }
    return pose;
  }

  [[nodiscard]] Matrix local_pose(Matrix pose) const {
    const auto& [centre, unit] = pyramid_.frame;
    const Position moved = moved_by(pose, centre);
    for (std::size_t row = 0; row < 3; ++row) pose[row][3] = (moved[row] - centre[row]) / unit;
    return pose;
  }

  Device& device_;
  std::unique_ptr<Pairing> pairing_ = algorithms_for<Pairing>(device_);
  Pyramid pyramid_;
  double reach_;
  const std::function<void(const Matrix&)>& show_;
  Matrix pose_ = identity;  ///< In the local frame.
};

void judge(Device& device, const PointSet& moving, PointSet& reference, double reach, Alignment& alignment,
           const Progress& progress) {
  const auto pairing = algorithms_for<Pairing>(device);
  const std::uint32_t wanted = std::clamp(moving.size() / points_to_one_judged, fewest_judged, most_judged);
  const PointSample sample = pairing->sample(moving, everywhere, wanted);
  std::vector<double> squares = pairing->squared_distances(sample, alignment.pose, reference, progress);
  std::erase_if(squares, [&](double square) { return !(square <= reach * reach); });
  if (squares.empty()) return;
  // So that the sum is the same in whatever order they came.
  std::ranges::sort(squares);
  const auto count = static_cast<double>(squares.size());
  alignment.overlap = count / sample.count;
  alignment.rms = std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0) / count);
}

}  // namespace

Alignment align(Device& device, const PointSet& moving, PointSet& reference, double reach,
                const std::function<void(const Matrix&)>& show, const Progress& progress) {
  if (moving.size() == 0 || reference.size() == 0) return {};
  const auto fit = [&](Fineness fineness, const std::optional<Matrix>& start, const Progress& part) {
    Pyramid pyramid = make_pyramid(device, moving, reference, reach, fineness, part_of(part, 0, 0.4));
    if (pyramid.levels.empty()) return Alignment{};
    return Icp(device, std::move(pyramid), reach, show).run(reference, start, part_of(part, 0.4, 1));
  };
  const std::uint32_t patches = std::clamp(moving.size() / points_to_a_patch, fewest_patches, most_patches);
  Alignment alignment = fit({patches, reach}, std::nullopt, part_of(progress, 0, 0.5));
  const std::uint32_t more = std::min(moving.size() / points_to_a_weak_patch, most_patches);
  if (alignment.outcome == Alignment::Outcome::converged && alignment.stiffness < weak_stiffness &&
      more > patches * 3 / 2) {
    Alignment finer = fit({more, 0}, alignment.pose, part_of(progress, 0.5, 0.9));
    // Gentle slopes may drown in the noise of small patches, and still hold larger ones.
    if (alignment.freedom.ways < finer.freedom.ways) finer.freedom = alignment.freedom;
    if (finer.outcome == Alignment::Outcome::converged) alignment = finer;
  }
  judge(device, moving, reference, reach, alignment, part_of(progress, 0.9, 1));
  return alignment;
}

}  // namespace cloudsieve

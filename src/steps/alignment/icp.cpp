#include "steps/alignment/icp.hpp"

#include <algorithm>
#include <numeric>

#include "steps/alignment/pyramid.hpp"

namespace cloudsieve {
namespace {

/// Weighing the pairs again costs far less than finding them again.
constexpr int weighings = 3;
/// A pair whose gap is so many times the median counts half.
constexpr double medians_to_half_weight = 5;
/// Fewer would not fix the six ways to move.
constexpr std::ptrdiff_t fewest_pairs = 6;
constexpr int most_pairings = 60;
/// The overlap and the RMS are of at most so many points.
constexpr std::uint32_t judged_points = 1U << 14;

// These are in cells.
/// Once a coarser level has settled, a true pair is no farther apart.
constexpr double settled_reach = 2.5;
/// A level is done when a correction is shorter.
constexpr double coarse_tolerance = 0.02;
constexpr double fine_tolerance = 0.005;
/// Pairs may be swapped to and fro for ever. A pose that moves less than this has converged all the same.
constexpr double jitter = 0.03;
/// While far off, most gaps may be small, as on the ground, and only the large ones know the way.
constexpr double first_scale = 0.5;
constexpr double least_scale = 1e-6;

class Icp {
 public:
  Icp(Device& device, Pyramid pyramid, double reach, const std::function<void(const Matrix&)>& show)
      : device_(device), pyramid_(std::move(pyramid)), reach_(reach / pyramid_.frame.unit), show_(show) {}

  Alignment run(PointSet& reference, const Progress& progress) {
    Alignment result;
    std::vector<Pyramid::Level>& levels = pyramid_.levels;
    std::optional<Pairs> pairs;
    for (std::size_t i = levels.size(); i-- > 0;) {
      const double done = 1 - static_cast<double>(i + 1) / static_cast<double>(levels.size());
      const auto last = settle(i, pairs.emplace(device_, levels[i].moving.count), part_of(progress, done, done));
      if (!last && i == 0) return {};
      if (!last) continue;
      const bool has_converged = last->length < jitter * levels[i].cell;
      result.outcome = has_converged ? Alignment::Outcome::converged : Alignment::Outcome::still_moving;
      // Gentle slopes may drown in the noise of small patches, and still hold larger ones.
      if (i >= 2 || i + 1 == levels.size() || last->freedom.ways < result.freedom.ways) result.freedom = last->freedom;
    }
    // Centroids lie a little inside a curved surface, and the two clouds' do not lie alike.
    pairing_->pair_points(levels[0].moving, pose_, world_pose(), levels[0].reference, reference, pyramid_.frame, *pairs,
                          part_of(progress, 1, 1));
    correct(*pairs, least_scale * levels[0].cell, 2 * weighings);
    result.pose = world_pose();
    result.shift = distance_between(moved_by(pose_, {}), {}) * pyramid_.frame.unit;
    return result;
  }

 private:
  /// Returns the last correction, or nothing if there are no pairs.
  std::optional<Correction> settle(std::size_t index, Pairs& pairs, const Progress& progress) {
    Pyramid::Level& level = pyramid_.levels[index];
    const double cell = level.cell;
    bool is_far = index + 1 == pyramid_.levels.size();
    std::optional<Correction> last;
    for (int round = 0; round < most_pairings; ++round) {
      // Two points within reach may be in cells whose centroids are farther apart.
      const double reach = is_far ? reach_ + cell : std::min(reach_ + cell, settled_reach * cell);
      pairing_->pair(level.moving, pose_, level.reference, reach, pairs, progress);
      last = correct(pairs, (is_far ? first_scale : least_scale) * cell, weighings);
      if (!last) break;
      if (last->length > (index > 0 || is_far ? coarse_tolerance : fine_tolerance) * cell) continue;
      if (!std::exchange(is_far, false)) break;
    }
    return last;
  }

  std::optional<Correction> correct(Pairs& pairs, double least, int rounds) {
    std::erase_if(pairs.glimpse, [](const Pair& pair) { return pair.trust == 0; });
    if (std::ssize(pairs.glimpse) < fewest_pairs) return std::nullopt;
    Correction correction;
    for (int round = 0; round < rounds; ++round) {
      const double scale = std::max(medians_to_half_weight * median_gap(pairs.glimpse, correction.twist), least);
      correction = correction_for(pairing_->sum(pairs, correction.twist, scale));
    }
    pose_ = correction.motion * pose_;
    if (show_) show_(world_pose());
    return correction;
  }

  static double median_gap(std::span<const Pair> pairs, const Twist& twist) {
    std::array<float, 6> narrow{};
    std::ranges::transform(twist, narrow.begin(), [](double amount) { return static_cast<float>(amount); });
    std::vector<float> gaps;
    gaps.reserve(pairs.size());
    for (const Pair& pair : pairs) gaps.push_back(std::sqrt(pair.trust) * std::abs(pair.gap_after(narrow)));
    const auto middle = gaps.begin() + std::ssize(gaps) / 2;
    std::ranges::nth_element(gaps, middle);
    return *middle;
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
  const PointSample sample = pairing->sample(moving, everywhere, judged_points);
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
  Pyramid pyramid = make_pyramid(device, moving, reference, reach, part_of(progress, 0, 0.3));
  Alignment alignment;
  if (!pyramid.levels.empty())
    alignment = Icp(device, std::move(pyramid), reach, show).run(reference, part_of(progress, 0.3, 0.9));
  judge(device, moving, reference, reach, alignment, part_of(progress, 0.9, 1));
  return alignment;
}

}  // namespace cloudsieve

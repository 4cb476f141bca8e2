#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "compute/splatting.hpp"
#include "document/camera.hpp"

namespace cloudsieve {

/// Chooses how much to leave out while the picture moves, so that a frame takes under 33 ms. At level L, one point in
/// 2^L is drawn.
class Thinning {
 public:
  /// From a frame drawn at `level`.
  void learn(double milliseconds, std::uint32_t level, std::uint64_t points) {
    // With few points the time goes on the pixels, and leaving out more would gain nothing.
    const double most = std::clamp<double>(std::log2(static_cast<double>(points) / fewest_points), 0, max_thinning);
    const bool is_in_step = milliseconds <= budget && level > 0 && milliseconds > 0.4 * budget;
    const double wanted = is_in_step ? level : level + std::ceil(std::log2(milliseconds / budget));
    // One slow frame may only have been allocating.
    const auto allowed = static_cast<std::uint32_t>(std::clamp(wanted, 0.0, most));
    moving_level_ = std::min(allowed, std::exchange(last_wanted_, allowed));
  }

  /// So few points are each several pixels wide, and a picture of half the sides shows as much for a quarter of the
  /// work.
  static Size size_at(std::uint32_t level, Size full) {
    return level < 3 ? full : Size{(full.width + 1) / 2, (full.height + 1) / 2};
  }

  void moved_at(double seconds) { last_move_ = seconds; }

  /// A picture that rests stays as it was drawn for a moment, and is then drawn in full.
  std::uint32_t level(bool has_changed, double seconds) {
    if (has_changed) return level_ = moving_level_;
    return level_ = seconds - last_move_ < rest_seconds ? level_ : 0;
  }

 private:
  static constexpr double budget = 33;
  static constexpr double fewest_points = 200'000;
  static constexpr double rest_seconds = 0.2;

  std::uint32_t moving_level_ = 0;
  std::uint32_t last_wanted_ = 0;
  std::uint32_t level_ = 0;
  double last_move_ = 0;
};

}  // namespace cloudsieve

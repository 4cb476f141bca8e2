#pragma once

// Only shortlist.cpp includes this.

#include "compute/spatial/packets.hpp"
#include "compute/spatial/shortlist.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {

/// Points are offered in runs that lie side by side. A point's tag is its run's number, and then its place in that.
inline constexpr std::uint32_t tags = 1U << 12;
inline constexpr std::uint32_t run_tags = leaf_points;
inline constexpr std::uint32_t max_runs = tags / run_tags;

/// The stretch of the curve around a packet. It is offered first, and gives each of the packet's points a limit.
struct OwnStretch {
  std::uint32_t begin;
  std::uint32_t middle;
  std::uint32_t end;

  DEVICE OwnStretch(std::uint32_t packet, std::uint32_t width, int wanted, std::uint32_t count) {
    const std::uint32_t reach = std::max<std::uint32_t>(wanted - 1, leaf_points / 2);
    begin = packet - std::min(packet, reach);
    middle = std::min(packet + width / 2, count - 1);
    end = std::min(packet + width + reach, count);
  }
};

/// The nearest points so far, for each of a thread's points. A key is a rough squared distance whose low bits are given
/// over to a tag. Keeping keys in order is then a minimum and a maximum for each, in registers and with no branch.
/// `Capacity` is the most points that may be wanted.
template <int Capacity>
class Candidates {
 public:
  using Keys = Lanes<float>;

  /// `margin` is that of the distances, as in Points.
  DEVICE Candidates(int wanted, float margin) : unused_(Capacity - wanted), margin_(margin * tag_margin) {
    // Slots that are not wanted hold 0, so that the last that is has a fixed place.
    UNROLL_FULLY
    for (int slot = 0; slot < slots; ++slot) keys_[slot] = splat<Keys>(slot < unused_ ? 0 : none);
    limit_ = keys_[Capacity - 1];
  }

  /// A point this far or farther is of no use.
  [[nodiscard]] DEVICE Keys limit() const { return limit_; }
  /// Likewise, and lower once the close calls overflow, when more of them would change nothing.
  [[nodiscard]] DEVICE Keys box_limit() const { return least(limit_, with_tag(keys_[slots - 1], 0)); }

  DEVICE void offer(Keys distance, std::uint32_t tag) {
    if (!any_lane(distance < limit_)) return;
    // Infinity with a tag would be NaN.
    const Keys key = with_tag(thread_lanes == 1 ? distance : least(distance, splat<Keys>(none)), tag);
    UNROLL_FULLY
    for (int slot = slots - 1; slot > 0; --slot) keys_[slot] = least(keys_[slot], greatest(keys_[slot - 1], key));
    keys_[0] = least(keys_[0], key);
    limit_ = keys_[Capacity - 1] * margin_;
  }

  /// Writes the lists of the thread's points, from `i` on. They are empty unless `is_whole`.
  DEVICE void write(const Shortlists& lists, std::uint32_t i, const std::uint32_t* run_starts, bool is_whole) {
    for (std::uint32_t lane = 0; lane < thread_lanes; ++lane) {
      std::uint32_t size = 0;
      if (is_whole && lane_of(keys_[slots - 1], lane) > lane_of(limit_, lane)) {
        UNROLL_FULLY
        for (int slot = 0; slot < slots - 1; ++slot) {
          const float key = lane_of(keys_[slot], lane);
          if (slot < unused_ || (slot >= Capacity && key > lane_of(limit_, lane))) continue;
          const std::uint32_t tag = std::bit_cast<std::uint32_t>(key) % tags;
          lists.entry(i + lane, slot - unused_) = run_starts[tag / run_tags] + tag % run_tags;
          ++size;
        }
      }
      lists.size(i + lane) = size;
    }
  }

 private:
  /// One more than is listed, to show that no close call is missing.
  static constexpr int slots = Capacity + Shortlists::close_calls + 1;
  /// For what the tags change, on both sides of a comparison.
  static constexpr float tag_margin = 1.0011F;
  static constexpr float none = 1e38F;

  DEVICE static Keys with_tag(Keys distance, std::uint32_t tag) {
    return std::bit_cast<Keys>((std::bit_cast<Lanes<std::uint32_t>>(distance) & ~(tags - 1)) | tag);
  }

  int unused_;
  float margin_;
  std::array<Keys, slots> keys_;
  Keys limit_;
};

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE

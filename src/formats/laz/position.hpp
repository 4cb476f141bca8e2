#pragma once

#include <array>
#include <cstdint>

#include "formats/laz/integers.hpp"

namespace cloudsieve::formats::laz::inline LAZ_MACHINE {

/// x and y, whose steps are predicted by the median step of the same kind of return.
template <std::uint32_t kinds>
class PlanePosition {
 public:
  struct Coded {
    std::uint32_t x, y;
    std::uint32_t z_context;
  };

  LAZ_INLINE void start(std::uint32_t x, std::uint32_t y) { x_ = x, y_ = y; }
  LAZ_INLINE void start_from(const PlanePosition& other) { start(other.x_, other.y_); }

  /// A surprise in one axis foretells one in the next.
  template <class Coder>
  LAZ_INLINE Coded code(Coder& coder, std::uint32_t kind, bool single_return, std::uint32_t x, std::uint32_t y) {
    const std::uint32_t single = single_return ? 1 : 0;
    const CodedInteger dx = x_steps_.code(coder, single, x_medians_[kind].get(), x - x_);
    x_medians_[kind].add(dx.value);
    const CodedInteger dy =
        y_steps_.code(coder, single + std::min(dx.length & ~1U, 20U), y_medians_[kind].get(), y - y_);
    y_medians_[kind].add(dy.value);
    return {x_ += dx.value, y_ += dy.value, single + std::min((dx.length + dy.length) / 2 & ~1U, 18U)};
  }

 private:
  std::uint32_t x_, y_;
  std::array<RunningMedian, kinds> x_medians_, y_medians_;
  Integers<32, 2> x_steps_;
  Integers<32, 22> y_steps_;
};

/// How many returns lie between a return and the last of its pulse, up to 7.
LAZ_INLINE std::uint32_t return_level(std::uint32_t number, std::uint32_t returns) {
  return std::min(std::max(number, returns) - std::min(number, returns), 7U);
}

/// z, predicted by the last z of the same return level.
class Height {
 public:
  LAZ_INLINE void start(std::uint32_t z) {
    for (std::uint32_t& last : last_) last = z;
  }

  template <class Coder>
  LAZ_INLINE std::uint32_t code(Coder& coder, std::uint32_t level, std::uint32_t context, std::uint32_t z) {
    return last_[level] = heights_.code(coder, context, last_[level], z).value;
  }

 private:
  std::array<std::uint32_t, 8> last_;
  Integers<32, 20> heights_;
};

}  // namespace cloudsieve::formats::laz::inline LAZ_MACHINE

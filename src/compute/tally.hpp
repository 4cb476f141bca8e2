#pragma once

// One cell of Tallies. Only compute/gridding.cpp includes this.

#include "compute/gridding.hpp"
#include "compute/system.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {

/// A double, cut into digits of 32 bits at fixed powers of two. A cell sums the highest digit that any of its values
/// has, which is its level, and the digit below. Each sum is exact, and a higher level only discards sums, so the
/// result is the same in any order. Values below 65,536 are summed in units of 2^-48, and any to 2^-32 of the cell's
/// largest.
class Digits {
 public:
  HOST_DEVICE explicit Digits(double value) : bits_(std::bit_cast<std::uint64_t>(value)) {}

  /// Never 0.
  [[nodiscard]] constexpr std::uint32_t level() const { return leading_bit() / 32; }

  /// The digit at a level that is not below its own, and the next lower, in two's complement.
  [[nodiscard]] constexpr std::array<std::uint64_t, 2> at(std::uint32_t level) const {
    const std::uint32_t shift = 32 * level + 31 - leading_bit();
    const std::uint64_t both = shift < 64 && exponent() != 0 ? (bits_ << 11 | sign_bit) >> shift : 0;
    const std::uint64_t high = both >> 32;
    const std::uint64_t low = both & 0xFFFF'FFFF;
    if ((bits_ & sign_bit) == 0) return {high, low};
    return {-high, -low};
  }

  HOST_DEVICE static double mean(std::uint32_t level, std::int64_t high, std::int64_t low, std::uint32_t count) {
    const double sum = static_cast<double>(high) * 0x1p32 + static_cast<double>(low);
    return std::ldexp(sum / count, 32 * (static_cast<int>(level) - 1) - lift - exponent_bias);
  }

 private:
  static constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;
  static constexpr int exponent_bias = 1023;
  /// Makes a digit begin at 2^-16, so that heights in any usual unit share one.
  static constexpr int lift = 49;

  [[nodiscard]] constexpr std::uint32_t exponent() const { return bits_ >> 52 & 0x7FF; }
  [[nodiscard]] constexpr std::uint32_t leading_bit() const { return exponent() + lift; }

  std::uint64_t bits_;
};

/// The first word is the count and the level. The others are the least key, the complement of the greatest, the sum of
/// the stored integers, or the sums of the even and of the odd digit.
class Tally {
 public:
  HOST_DEVICE Tally(const Tallies& tallies, std::size_t index)
      : words_(tallies.words + index * tallies.words_per_cell()) {}

  [[nodiscard]] HOST_DEVICE std::uint32_t* count() const { return reinterpret_cast<std::uint32_t*>(words_); }
  [[nodiscard]] HOST_DEVICE std::uint32_t* level() const { return count() + 1; }
  [[nodiscard]] HOST_DEVICE std::uint64_t* word() const { return words_ + 1; }
  [[nodiscard]] HOST_DEVICE std::uint64_t* digit(std::uint32_t level) const { return words_ + 1 + level % 2; }

  /// In a pass that adds nothing.
  HOST_DEVICE void raise_level(std::uint32_t wanted) const {
    for (std::uint32_t old = 0; old < wanted;) {
      const std::uint32_t seen = replace_if(level(), old, wanted);
      if (seen != old) {
        old = seen;
        continue;
      }
      lower_to(digit(wanted), 0);
      if (wanted - old > 1) lower_to(digit(wanted - 1), 0);
      return;
    }
  }

 private:
  std::uint64_t* words_;
};

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE

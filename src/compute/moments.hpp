#pragma once

// A mean and deviation that do not depend on the order of summation: values become integers below 2^47, whose sums and
// sums of squares are exact in 128 bits. Integers that span less lose nothing; otherwise a value moves by less than
// 2^-45 of the span (for float32, of the largest magnitude).

#include "compute/statistics.hpp"

namespace cloudsieve {

class Quantiser {
 public:
  HOST_DEVICE Quantiser(ScalarType type, KeyRange extent) : type_(type), low_(extent.low) {
    if (extent.low >= extent.high) return;
    if (type == ScalarType::float32) {
      std::frexp(std::max(std::abs(float_of(extent.low)), std::abs(float_of(extent.high))), &exponent_);
      exponent_ = bits - 1 - exponent_;
      float_start_ = static_cast<std::int64_t>(std::ldexp(float_of(low_), exponent_));
    } else if (type == ScalarType::float64) {
      std::frexp(0.5 * double_of(extent.high) - 0.5 * double_of(extent.low), &exponent_);
      exponent_ = bits - 1 - exponent_;
    } else {
      while ((extent.high - extent.low) >> -exponent_ >> bits != 0) --exponent_;
    }
    has_span_ = true;
  }

  /// How many units a key of the extent lies above its low end.
  [[nodiscard]] HOST_DEVICE std::uint64_t units(Key key) const {
    if (!has_span_) return 0;
    if (type_ == ScalarType::float32) {
      return static_cast<std::int64_t>(std::ldexp(float_of(key), exponent_)) - float_start_;
    }
    if (type_ == ScalarType::float64) {
      return static_cast<std::uint64_t>(std::ldexp(double_of(key), exponent_) - std::ldexp(double_of(low_), exponent_));
    }
    return (key - low_) >> -exponent_;
  }

  /// So many units, in stored numbers.
  [[nodiscard]] HOST_DEVICE double length(double units) const { return std::ldexp(units, -exponent_); }

 private:
  static constexpr int bits = 47;
  ScalarType type_;
  Key low_;
  int exponent_ = 0;  ///< A unit is 2^-exponent.
  std::int64_t float_start_ = 0;
  bool has_span_ = false;
};

struct Moments {
  using Wide = unsigned __int128;

  Wide sum = 0;
  Wide squares = 0;
  std::uint64_t count = 0;

  HOST_DEVICE void add(std::uint64_t units) {
    sum += units;
    squares += Wide{units} * units;
    ++count;
  }

  HOST_DEVICE friend Moments operator+(const Moments& a, const Moments& b) {
    return {a.sum + b.sum, a.squares + b.squares, a.count + b.count};
  }

  /// In units. There must be a value.
  [[nodiscard]] HOST_DEVICE double mean() const { return to_double(sum) / static_cast<double>(count); }

  [[nodiscard]] HOST_DEVICE double deviation() const {
    // Squares about the whole part of the mean are exact and small, so nothing cancels in floating point.
    const Wide whole = sum / count;
    const double rest = to_double(sum - whole * count);
    const double about_whole = to_double(squares - 2 * whole * sum + count * whole * whole);
    const auto n = static_cast<double>(count);
    const double variance = count > 1 ? std::max(about_whole - rest * rest / n, 0.0) / (n - 1) : 0;
    return std::sqrt(variance);
  }

 private:
  HOST_DEVICE static double to_double(Wide wide) {
    return static_cast<double>(static_cast<std::uint64_t>(wide >> 64)) * 0x1p64 +
           static_cast<double>(static_cast<std::uint64_t>(wide));
  }
};

/// From the mean and the deviation in the units of the extent's Quantiser.
HOST_DEVICE inline Spread spread_from(const Encoding& encoding, KeyRange extent, double mean, double deviation) {
  const Quantiser quantiser(encoding.type, extent);
  const double stored = stored_as<double>(encoding.type, extent.low) + quantiser.length(mean);
  return {extent, stored * encoding.scale + encoding.offset, quantiser.length(deviation) * encoding.scale};
}

/// The keys that pass a bound at mean + deviations * sd.
HOST_DEVICE inline KeyRange keys_within(const Encoding& encoding, const Spread& spread, Side side, double deviations) {
  if (spread.extent.empty()) return {};
  if (spread.extent.low == spread.extent.high) return keys_passing(encoding.type, side, spread.extent.low);
  return keys_passing(encoding, side, spread.mean + deviations * spread.deviation);
}

/// ceil(percent / 100 * count) - 1 in integers, where 7% of 100 is not 7.000000000000001.
HOST_DEVICE inline std::uint64_t nearest_rank(double percent, std::uint64_t count) {
  constexpr std::uint64_t whole = 1'000'000'000;
  const auto parts = static_cast<std::uint64_t>(std::rint(percent * (whole / 100.0)));
  return std::max<std::uint64_t>(count / whole * parts + (count % whole * parts + whole - 1) / whole, 1) - 1;
}

}  // namespace cloudsieve

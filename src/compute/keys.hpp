#pragma once

// A key is a stored number's bits, changed so that unsigned order is the numbers' order. Comparisons, extremes and
// percentiles work on keys alone, so they are exact and need one code path for each width, not for each type.
// NaNs fall outside the keys of the two infinities. Everything here runs on the host and on the GPU.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "core/field.hpp"

#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

namespace cloudsieve {

using Key = std::uint64_t;

/// The keys from low to high, both included. The default is empty.
struct KeyRange {
  Key low = ~Key{0};
  Key high = 0;

  [[nodiscard]] constexpr bool empty() const { return low > high; }
  [[nodiscard]] constexpr bool holds(Key key) const { return low <= key && key <= high; }
  [[nodiscard]] constexpr bool holds(KeyRange other) const { return low <= other.low && other.high <= high; }
  [[nodiscard]] constexpr KeyRange joined(KeyRange other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }
  [[nodiscard]] constexpr KeyRange common(KeyRange other) const {
    return {std::max(low, other.low), std::min(high, other.high)};
  }
  bool operator==(const KeyRange&) const = default;
};

/// Turns the bits of one type into keys and back. Word must be at least as wide as the type.
template <class Word>
struct KeyCodec {
  Word sign = 0;       ///< The sign bit; none for unsigned types.
  Word magnitude = 0;  ///< The bits that count the wrong way in a negative float.

  constexpr explicit KeyCodec(ScalarType type) {
    if (is_float(type) || is_signed_integer(type)) sign = Word{1} << (8 * size_of(type) - 1);
    if (is_float(type)) magnitude = sign - 1;
  }
  [[nodiscard]] constexpr Word key(Word bits) const { return bits ^ sign ^ ((bits & sign) != 0 ? magnitude : 0); }
  [[nodiscard]] constexpr Word bits(Word key) const { return key ^ sign ^ ((key & sign) != 0 ? 0 : magnitude); }
};

constexpr Key key_of(float number) {
  return KeyCodec<std::uint32_t>(ScalarType::float32).key(std::bit_cast<std::uint32_t>(number));
}
constexpr Key key_of(double number) { return KeyCodec<Key>(ScalarType::float64).key(std::bit_cast<Key>(number)); }
constexpr float float_of(Key key) {
  return std::bit_cast<float>(KeyCodec<std::uint32_t>(ScalarType::float32).bits(static_cast<std::uint32_t>(key)));
}
constexpr double double_of(Key key) { return std::bit_cast<double>(KeyCodec<Key>(ScalarType::float64).bits(key)); }

/// The stored number, before scale and offset.
template <class Real>
constexpr Real stored_as(ScalarType type, Key key) {
  if (type == ScalarType::float32) return float_of(key);
  if (type == ScalarType::float64) return static_cast<Real>(double_of(key));
  if (!is_signed_integer(type)) return static_cast<Real>(key);
  return static_cast<Real>(static_cast<std::int64_t>(key - KeyCodec<Key>(type).sign));
}

constexpr double value_of(const Encoding& encoding, Key key) {
  const auto stored = stored_as<double>(encoding.type, key);
  return encoding.is_scaled() ? stored * encoding.scale + encoding.offset : stored;
}

/// Every key but the NaNs.
constexpr KeyRange number_keys(ScalarType type) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  if (type == ScalarType::float32) return {key_of(-infinity), key_of(infinity)};
  if (type == ScalarType::float64) return {key_of(double{-infinity}), key_of(double{infinity})};
  return {0, ~Key{0} >> (64 - 8 * size_of(type))};
}

constexpr KeyRange finite_keys(ScalarType type) {
  const KeyRange numbers = number_keys(type);
  return is_float(type) ? KeyRange{numbers.low + 1, numbers.high - 1} : numbers;
}

enum class Side : std::uint8_t { low, high };

/// The keys that pass a bound at the number whose key is `bound`. The two zeros are one number.
constexpr KeyRange keys_passing(ScalarType type, Side side, Key bound) {
  if (is_float(type)) {
    const Key zero = KeyCodec<Key>(type).sign;
    if (bound == zero || bound == zero - 1) bound = side == Side::low ? zero - 1 : zero;
  }
  const KeyRange all = number_keys(type);
  return all.common(side == Side::low ? KeyRange{bound, all.high} : KeyRange{all.low, bound});
}

/// The keys that pass a bound at `value`. A float field takes the nearest float. A scaled integer takes the grid point
/// within a ten-thousandth of a step, or the one that prints as `value`, so that a printed value matches its point.
template <class Real>
HOST_DEVICE KeyRange keys_passing(const Encoding& encoding, Side side, Real value) {
  const ScalarType type = encoding.type;
  if (std::isnan(value)) return {};
  if (type == ScalarType::float32) return keys_passing(type, side, key_of(static_cast<float>(value)));
  if (type == ScalarType::float64) return keys_passing(type, side, key_of(static_cast<double>(value)));

  Real stored = value;
  if (encoding.is_scaled()) {
    stored = (value - encoding.offset) / encoding.scale;
    const Real nearest = std::rint(stored);
    const bool prints_alike = static_cast<double>(nearest) * encoding.scale + encoding.offset == value;
    if (std::abs(stored - nearest) <= 1e-4 || prints_alike) stored = nearest;
  }
  stored = side == Side::low ? std::ceil(stored) : std::floor(stored);

  const KeyRange all = number_keys(type);
  const Key zero = KeyCodec<Key>(type).sign;
  // One past the largest number is a power of two, so Real holds it exactly.
  if (stored >= 2 * static_cast<Real>(((all.high - zero) >> 1) + 1)) return side == Side::low ? KeyRange{} : all;
  if (stored < -static_cast<Real>(zero)) return side == Side::low ? all : KeyRange{};
  return keys_passing(type, side, stored < 0 ? zero - static_cast<Key>(-stored) : zero + static_cast<Key>(stored));
}

}  // namespace cloudsieve

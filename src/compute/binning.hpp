#pragma once

#include "compute/keys.hpp"

namespace cloudsieve {

inline constexpr std::uint32_t histogram_bins = 512;

/// Places keys along a field's extent, for histograms and colour maps. It uses doubles only for a double field.
class Binning {
 public:
  HOST_DEVICE Binning(ScalarType type, KeyRange extent) : type_(type), low_(extent.low) {
    if (extent.low >= extent.high) return;
    // Floats are halved, so that the distance between any two is finite.
    if (type == ScalarType::float32) {
      float_start_ = 0.5F * float_of(extent.low);
      float_gain_ = 1 / std::max(0.5F * float_of(extent.high) - float_start_, std::numeric_limits<float>::min());
    } else if (type == ScalarType::float64) {
      double_start_ = 0.5 * double_of(extent.low);
      double_gain_ = 1 / std::max(0.5 * double_of(extent.high) - double_start_, std::numeric_limits<double>::min());
    } else {
      const Key span = extent.high - extent.low;
      float_gain_ = 1 / static_cast<float>(span);
      while (span >> shift_ >= histogram_bins) ++shift_;
    }
  }

  /// From 0 at the extent's low end to 1 at its high end; NaN for NaN.
  template <class Word>
  [[nodiscard]] HOST_DEVICE float fraction(Word key) const {
    if (type_ == ScalarType::float32) return (0.5F * float_of(key) - float_start_) * float_gain_;
    if (sizeof(Word) == 8 && type_ == ScalarType::float64) {
      return static_cast<float>((0.5 * double_of(key) - double_start_) * double_gain_);
    }
    return static_cast<float>(key - static_cast<Word>(low_)) * float_gain_;
  }

  /// The bin of a key in or above the extent. An integer bin holds a power of two of stored values, so that no bin
  /// stands out by holding one value more; integers may therefore leave the upper bins unused.
  template <class Word>
  [[nodiscard]] HOST_DEVICE std::uint32_t bin(Word key) const {
    if (!is_float(type_)) return integer_bin(key);
    return static_cast<std::uint32_t>(std::min(fraction(key) * histogram_bins, histogram_bins - 1.0F));
  }
  template <class Word>
  [[nodiscard]] HOST_DEVICE std::uint32_t integer_bin(Word key) const {
    return static_cast<std::uint32_t>(std::min<Word>((key - static_cast<Word>(low_)) >> shift_, histogram_bins - 1));
  }

  /// How much of the extent one bin covers; 0 where the extent is a single value.
  [[nodiscard]] double bin_fraction() const {
    if (!is_float(type_)) return std::ldexp(float_gain_, static_cast<int>(shift_));
    return float_gain_ + double_gain_ > 0 ? 1.0 / histogram_bins : 0;
  }

 private:
  ScalarType type_;
  Key low_;
  std::uint32_t shift_ = 0;
  float float_start_ = 0;
  float float_gain_ = 0;
  double double_start_ = 0;
  double double_gain_ = 0;
};

}  // namespace cloudsieve

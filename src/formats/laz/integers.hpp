#pragma once

#include <array>
#include <cstdint>

#include "formats/laz/range_coder.hpp"

namespace cloudsieve::formats::laz::inline LAZ_MACHINE {

/// A byte, as its difference from a prediction.
template <class Coder>
LAZ_INLINE std::uint32_t code_byte(Coder& coder, Model& model, std::uint32_t predicted, std::uint32_t value) {
  return (predicted + coder.symbol(model, 256, (value - predicted) & 0xFF)) & 0xFF;
}

struct CodedInteger {
  std::uint32_t value;
  std::uint32_t length;  ///< Of its difference from the prediction.
};

/// The models of what follows a difference's length.
struct Remainders {
  BitModel shortest;
  std::array<Model, 31> tops;
};

template <class Coder>
struct CodedDifference {
  typename Coder::State state;
  std::uint32_t difference, length;
};

/// First the length in bits, then the top eight bits, by the length's model, then the other bits as they are.
///
/// Length 0 holds the differences 0 and 1. Length k holds -(2^k - 1) to -2^(k-1) as the codes below 2^(k-1), and
/// 2^(k-1) + 1 to 2^k as the rest. Length 32 is -2^31 alone.
///
/// A copy for each field would not fit a multiprocessor's instruction cache, and a warp would spend half of its time
/// waiting for code. The coder goes by value, and so in registers.
template <class Coder>
LAZ_ONE_COPY CodedDifference<Coder> code_difference(Coder coder, StatePointer<Model> lengths,
                                                    StatePointer<Remainders> remainders, std::uint32_t bits,
                                                    std::uint32_t given) {
  const std::uint32_t positive = static_cast<std::int32_t>(given) > 0 ? ~0U : 0;
  const std::uint32_t length = coder.symbol(*lengths, bits + 1, bit_width((given - 1) ^ ~positive));
  std::uint32_t difference = 1U << 31;
  if (length == 0) {
    difference = coder.bit(remainders->shortest, given);
  } else if (length < 32) [[likely]] {
    const std::uint32_t span = 1U << length;
    const std::uint32_t given_code = (given - 1) & (span - 1);
    const std::uint32_t raw_bits = length - std::min(length, 8U);
    std::uint32_t code = coder.symbol(remainders->tops[length - 1], span >> raw_bits, given_code >> raw_bits);
    if (raw_bits != 0) code = code << raw_bits | code_raw(coder, raw_bits, given_code & ((1U << raw_bits) - 1));
    difference = code + 1 - (~(code << 1) & span);
  }
  return {coder.state, difference, length};
}

/// Integers of 16 or 32 bits, as their difference from a prediction. Each context has a model of its length.
template <std::uint32_t bits, std::uint32_t contexts>
class Integers {
 public:
  template <class Coder>
  LAZ_INLINE CodedInteger code(Coder& coder, std::uint32_t context, std::uint32_t predicted, std::uint32_t value) {
    const std::uint32_t given = static_cast<std::int32_t>((value - predicted) << (32 - bits)) >> (32 - bits);
    const CodedDifference<Coder> coded =
        code_difference(coder, in_state(&lengths_[context]), in_state(&remainders_), bits, Coder::encodes ? given : 0);
    coder.state = coded.state;
    return {Coder::encodes ? value : (predicted + coded.difference) & (~0U >> (32 - bits)), coded.length};
  }

 private:
  std::array<Model, contexts> lengths_;
  Remainders remainders_;
};

/// Roughly the median of the latest values. It keeps five in order, and a new one pushes out the greatest or the least.
/// The end changes whenever a value falls on that end's side of the middle, or on the middle.
class RunningMedian {
 public:
  [[nodiscard]] LAZ_INLINE std::uint32_t get() const { return sorted_[2]; }

  LAZ_INLINE void add(std::uint32_t bits) {
    const auto value = static_cast<std::int32_t>(bits);
    const std::int32_t* stay = &sorted_[drops_least_];
    const std::int32_t a = stay[0], b = stay[1], c = stay[2], d = stay[3];
    drops_least_ = std::int64_t{value} - drops_least_ >= sorted_[2] ? 1 : 0;
    sorted_ = {std::min(a, value), between(a, b, value), between(b, c, value), between(c, d, value),
               std::max(d, value)};
  }

 private:
  static LAZ_INLINE std::int32_t between(std::int32_t low, std::int32_t high, std::int32_t value) {
    value = value < high ? value : high;
    return value > low ? value : low;
  }

  std::array<std::int32_t, 5> sorted_;
  std::uint32_t drops_least_;
};

}  // namespace cloudsieve::formats::laz::inline LAZ_MACHINE

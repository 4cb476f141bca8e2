#pragma once

#include <array>
#include <cstdint>

#include "formats/laz/integers.hpp"

namespace cloudsieve::formats::laz::inline LAZ_MACHINE {

/// A bit for each of the first `count` bytes in which two values differ.
template <std::uint32_t count>
LAZ_INLINE std::uint32_t differing_bytes(std::uint64_t a, std::uint64_t b) {
  std::uint32_t bits = 0;
  for (std::uint32_t i = 0; i < count; ++i) bits |= ((a ^ b) >> 8 * i & 0xFF) != 0 ? 1U << i : 0;
  return bits;
}

/// Red, green and blue of 16 bits each. A symbol says which of the six bytes changed, and whether the colour is not a
/// grey. Green is predicted to change as red did, and blue as those two did on average; low and high bytes apart.
class Colours {
 public:
  static LAZ_INLINE bool is_grey(std::uint64_t colour) { return colour >> 16 == (colour & 0xFFFF'FFFF); }

  template <class Coder>
  LAZ_INLINE std::uint64_t code(Coder& coder, std::uint64_t last, std::uint64_t colour) {
    const std::uint32_t changes =
        coder.symbol(changes_, 128, differing_bytes<6>(last, colour) | (is_grey(colour) ? 0 : not_grey));
    const Pair pair{last, colour, changes};
    const int red_low = code_part<0>(coder, pair, 0);
    const int red_high = code_part<1>(coder, pair, 0);
    const std::uint64_t red = part<0>(last, red_low) | part<1>(last, red_high);
    if ((changes & not_grey) == 0) return red * 0x1'0001'0001;
    const int green_low = code_part<2>(coder, pair, red_low);
    const int blue_low = code_part<4>(coder, pair, (red_low + green_low) / 2);
    const int green_high = code_part<3>(coder, pair, red_high);
    const int blue_high = code_part<5>(coder, pair, (red_high + green_high) / 2);
    if constexpr (Coder::encodes) return colour;
    return red | part<2>(last, green_low) | part<3>(last, green_high) | part<4>(last, blue_low) |
           part<5>(last, blue_high);
  }

 private:
  static constexpr std::uint32_t not_grey = 64;

  struct Pair {
    std::uint64_t last, colour;
    std::uint32_t changes;
  };

  template <std::uint32_t byte>
  static LAZ_INLINE int byte_of(std::uint64_t colour) {
    return static_cast<int>(colour >> 8 * byte & 0xFF);
  }

  template <std::uint32_t byte>
  static LAZ_INLINE std::uint64_t part(std::uint64_t last, int change) {
    return std::uint64_t{static_cast<std::uint32_t>(byte_of<byte>(last) + change)} << 8 * byte;
  }

  /// Returns the byte's change.
  template <std::uint32_t byte, class Coder>
  LAZ_INLINE int code_part(Coder& coder, const Pair& pair, int expected_change) {
    if ((pair.changes >> byte & 1) == 0) return 0;
    const int last = byte_of<byte>(pair.last);
    const int predicted = std::min(std::max(last + expected_change, 0), 255);
    return static_cast<int>(code_byte(coder, bytes_[byte], predicted, byte_of<byte>(pair.colour))) - last;
  }

  Model changes_;
  std::array<Model, 6> bytes_;
};

}  // namespace cloudsieve::formats::laz::inline LAZ_MACHINE

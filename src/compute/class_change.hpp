#pragma once

#include <array>
#include <optional>

#include "compute/keys.hpp"
#include "core/label.hpp"

namespace cloudsieve {

/// Stands for a value that is no class.
inline constexpr std::uint32_t no_class = 256;

HOST_DEVICE inline std::uint32_t class_of(const Encoding& encoding, Key bits) {
  if (encoding.type == ScalarType::uint8 && !encoding.is_scaled()) return static_cast<std::uint32_t>(bits);
  const double value = value_of(encoding, KeyCodec<Key>(encoding.type).key(bits));
  return value >= 0 && value < no_class && value == std::trunc(value) ? static_cast<std::uint32_t>(value) : no_class;
}

/// A Label, for a column of one encoding.
struct ClassChange {
  std::array<std::uint64_t, 4> from{};  ///< A bit for each class.
  bool from_any = false;
  Key bits = 0;  ///< Of the new class, as it is stored.

  ClassChange(const std::optional<Label>& label, const Encoding& encoding) {
    if (!label) return;
    for (const std::uint8_t code : label->from) from[code / 64] |= std::uint64_t{1} << code % 64;
    from_any = label->from.empty();
    bits = KeyCodec<Key>(encoding.type).bits(keys_passing(encoding, Side::low, static_cast<double>(label->code)).low);
  }

  [[nodiscard]] constexpr bool applies_to(std::uint32_t code) const {
    // A computed index would move the words out of a GPU's registers.
    const std::uint64_t word = code < 128 ? (code < 64 ? from[0] : from[1]) : (code < 192 ? from[2] : from[3]);
    return from_any || (code < no_class && (word >> code % 64 & 1) != 0);
  }
};

}  // namespace cloudsieve

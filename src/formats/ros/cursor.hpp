#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/bytes.hpp"
#include "formats/ros/limits.hpp"

namespace cloudsieve::formats::ros {

/// Reads one value after another, and throws rather than pass the end.
class Cursor {
 public:
  /// `widest_alignment` is 1 where values are packed. Alignment counts from the first of the bytes.
  explicit Cursor(std::string_view bytes, std::size_t widest_alignment = 1, bool big_endian = false)
      : bytes_(bytes), widest_alignment_(widest_alignment), big_endian_(big_endian) {}

  [[nodiscard]] std::size_t place() const { return place_; }
  [[nodiscard]] std::size_t left() const { return bytes_.size() - place_; }

  std::string_view take(std::uint64_t count) {
    if (count > left()) throw Error("it promises {} more bytes, but has {}", with_commas(count), with_commas(left()));
    place_ += count;
    return bytes_.substr(place_ - count, count);
  }

  template <class T>
  T number() {
    take(-place_ % std::min(sizeof(T), widest_alignment_));
    auto stored = load<std::array<char, sizeof(T)>>(take(sizeof(T)).data());
    if (big_endian_) std::ranges::reverse(stored);
    return std::bit_cast<T>(stored);
  }

  /// Bytes, after their count.
  std::string_view counted() { return take(number<std::uint32_t>()); }
  std::string name() { return checked_name(counted()); }

  /// Without the NUL that CDR ends it with.
  static std::string checked_name(std::string_view text) {
    if (text.size() > max_name_bytes)
      throw Error("a name of {} bytes is past the limit of {}", with_commas(text.size()), with_commas(max_name_bytes));
    return std::string(padded_text(text));
  }

 private:
  std::string_view bytes_;
  std::size_t place_ = 0;
  std::size_t widest_alignment_;
  bool big_endian_;
};

}  // namespace cloudsieve::formats::ros

#pragma once

#include <cstdint>

#include "formats/laz/model.hpp"

// The two directions have one interface, so that a prediction is written once. Each call takes a value and returns it:
// the encoder writes the value that it is given, and the decoder ignores that and returns the one that it reads.
namespace cloudsieve::formats::laz::inline LAZ_MACHINE {

/// Below this the range grows by a byte.
inline constexpr std::uint32_t least_range = 1U << 24;

/// The bits by which a range must grow. A core takes them at once, because it would guess a loop's end wrongly.
LAZ_INLINE std::uint32_t shortfall(std::uint32_t range) { return (32 - bit_width(range)) & 24; }

class Decoder {
 public:
  static constexpr bool encodes = false;

  LAZ_INLINE Decoder(const Cursor& cursor, const Pool& pool)
      : pool_(pool),
        bytes_(cursor.bytes),
        size_(cursor.size),
        at_(cursor.at),
        position_(cursor.value),
        range_(cursor.range),
        damaged_(cursor.damaged) {}

  LAZ_INLINE void start() {
    position_ = next_four();
    at_ = 4;
    range_ = ~0U;
    // From here on the position is inside the range, whatever the bytes.
    if (position_ == range_) position_ = 0, damaged_ = true;
  }

  LAZ_INLINE void finish() {}

  LAZ_INLINE void save(Cursor& cursor) const {
    cursor.at = at_;
    cursor.value = position_;
    cursor.range = range_;
    cursor.damaged = damaged_;
  }

  LAZ_INLINE std::uint32_t symbol(Model& model, std::uint32_t symbols, std::uint32_t /*value*/) {
    const ModelTable table = next_table(pool_, model, symbols, true);
    const std::uint32_t found = table.find(position_, range_);
    narrow(table.share(found, range_));
    table.see(found);
    return found;
  }

  LAZ_INLINE std::uint32_t bit(BitModel& model, std::uint32_t /*value*/) {
    const std::uint32_t split = model.split(range_);
    const std::uint32_t found = position_ >= split ? 1 : 0;
    narrow({split & -found, split + ((range_ - 2 * split) & -found)});
    model.see(found);
    return found;
  }

  /// At most 19 bits, all values being as likely.
  LAZ_INLINE std::uint32_t raw(std::uint32_t bits, std::uint32_t /*value*/) {
    const std::uint32_t unit = range_ >> bits;
    const std::uint32_t found = position_ / unit;
    narrow({found * unit, unit});
    return found;
  }

  LAZ_INLINE void mark_damaged() { damaged_ = true; }
  LAZ_INLINE void mark_needed(bool /*needed*/) {}

 private:
  [[nodiscard]] LAZ_INLINE std::uint32_t byte_at(Offset at) const { return at < size_ ? read<1>(bytes_ + at) : 0; }

  [[nodiscard]] LAZ_INLINE std::uint32_t next_four() const {
    if constexpr (!is_warp) {
      if (at_ + 4 <= size_) [[likely]] {
        return __builtin_bswap32(read<4>(bytes_ + at_));
      }
    }
    return byte_at(at_) << 24 | byte_at(at_ + 1) << 16 | byte_at(at_ + 2) << 8 | byte_at(at_ + 3);
  }

  LAZ_INLINE void narrow(Share share) {
    position_ -= share.start;
    range_ = share.size;
    if constexpr (is_warp) {
      LAZ_KEEP_LOOP
      for (; range_ < least_range; range_ <<= 8) position_ = position_ << 8 | byte_at(at_++);
    } else {
      const std::uint32_t bits = shortfall(range_);
      position_ = (std::uint64_t{position_} << 32 | next_four()) << bits >> 32;
      range_ <<= bits;
      at_ += bits / 8;
    }
  }

  Pool pool_;
  const char* bytes_;
  Offset size_;
  Offset at_;
  std::uint32_t position_;
  std::uint32_t range_;
  bool damaged_;
};

class Encoder {
 public:
  static constexpr bool encodes = true;

  LAZ_INLINE Encoder(const Cursor& cursor, const Pool& pool)
      : pool_(pool),
        bytes_(cursor.bytes),
        size_(cursor.size),
        at_(cursor.at),
        low_(cursor.value),
        range_(cursor.range),
        needed_(cursor.needed) {}

  LAZ_INLINE void start() { range_ = ~0U; }

  /// Ends with the shortest number inside the range, as LASzip does, and zeros up to the four bytes that are read
  /// ahead.
  LAZ_INLINE void finish() {
    const std::uint32_t step = range_ > 2 * least_range ? least_range : least_range / 2;
    low_ = (low_ + step) & ~std::uint64_t{step == least_range ? 0xFF'FFFFU : 0xFFFFU};
    for (std::uint32_t i = 0; i < 4 + encoder_lead; ++i) shift_out(8);
  }

  LAZ_INLINE void save(Cursor& cursor) const {
    cursor.at = at_;
    cursor.value = low_;
    cursor.range = range_;
    cursor.needed = needed_;
  }

  LAZ_INLINE std::uint32_t symbol(Model& model, std::uint32_t symbols, std::uint32_t value) {
    const ModelTable table = next_table(pool_, model, symbols, false);
    narrow(table.share(value, range_));
    table.see(value);
    return value;
  }

  LAZ_INLINE std::uint32_t bit(BitModel& model, std::uint32_t value) {
    const std::uint32_t split = model.split(range_);
    narrow({split & -value, split + ((range_ - 2 * split) & -value)});
    model.see(value);
    return value;
  }

  LAZ_INLINE std::uint32_t raw(std::uint32_t bits, std::uint32_t value) {
    const std::uint32_t unit = range_ >> bits;
    narrow({value * unit, unit});
    return value;
  }

  LAZ_INLINE void mark_damaged() {}
  LAZ_INLINE void mark_needed(bool needed) { needed_ |= needed; }

 private:
  /// `low_` holds back three bytes above its own four, so that a carry seldom reaches those that were written.
  static constexpr std::uint32_t low_bits = 32 + 8 * encoder_lead;

  static LAZ_COLD void carry(char* end) {
    while (++*reinterpret_cast<std::uint8_t*>(--end) == 0) {
    }
  }

  LAZ_INLINE void shift_out(std::uint32_t bits) {
    if (at_ + 4 <= size_) [[likely]] {
      if (low_ >> low_bits != 0) [[unlikely]] {
        carry(bytes_ + at_);
      }
      if constexpr (is_warp) {
        write<1>(bytes_ + at_, low_ >> (low_bits - 8));
      } else {
        write<4>(bytes_ + at_, __builtin_bswap32(low_ >> (low_bits - 32)));
      }
    }
    low_ = low_ << bits & ((std::uint64_t{1} << low_bits) - 1);
    at_ += bits / 8;
  }

  LAZ_INLINE void narrow(Share share) {
    low_ += share.start;
    range_ = share.size;
    if constexpr (is_warp) {
      LAZ_KEEP_LOOP
      for (; range_ < least_range; range_ <<= 8) shift_out(8);
    } else {
      const std::uint32_t bits = shortfall(range_);
      shift_out(bits);
      range_ <<= bits;
    }
  }

  Pool pool_;
  char* bytes_;
  Offset size_;
  Offset at_;
  std::uint64_t low_;
  std::uint32_t range_;
  bool needed_;
};

/// The value of a record's field to give to a coder.
template <unsigned bytes, class Coder>
LAZ_INLINE Word<bytes> given(const Coder& /*coder*/, const char* field) {
  return Coder::encodes ? read<bytes>(field) : 0;
}

/// Puts the value that a coder returned into the record, unless it came from there.
template <unsigned bytes, class Coder>
LAZ_INLINE void keep(const Coder& /*coder*/, char* field, Word<bytes> value) {
  if constexpr (!Coder::encodes) write<bytes>(field, value);
}

/// Up to 32 bits, the low ones first.
template <class Coder>
LAZ_INLINE std::uint32_t code_raw(Coder& coder, std::uint32_t bits, std::uint32_t value) {
  if (bits <= 19) [[likely]] {
    return coder.raw(bits, value);
  }
  const std::uint32_t low = coder.raw(16, value & 0xFFFF);
  return coder.raw(bits - 16, value >> 16) << 16 | low;
}

}  // namespace cloudsieve::formats::laz::inline LAZ_MACHINE

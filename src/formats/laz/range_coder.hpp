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

  /// All that coding a value changes.
  struct State {
    Offset at;
    std::uint32_t position, range;
    std::uint32_t window;  ///< In a warp, each lane holds one of the 32 bytes around the next.
  } state;

  LAZ_INLINE Decoder(const Cursor& cursor, const Pool& pool)
      : state{static_cast<Offset>(cursor.at), static_cast<std::uint32_t>(cursor.value), cursor.range},
        pool_(pool),
        bytes_(cursor.bytes),
        size_(cursor.size),
        damaged_(cursor.damaged) {
    fill_window();
  }

  LAZ_INLINE void start() {
    state.position = next_four();
    state.at = 4;
    fill_window();
    state.range = ~0U;
    // From here on the position is inside the range, whatever the bytes.
    if (state.position == state.range) state.position = 0, damaged_ = true;
  }

  LAZ_INLINE void finish() {}

  LAZ_INLINE void save(Cursor& cursor) const {
    cursor.at = state.at;
    cursor.value = state.position;
    cursor.range = state.range;
    cursor.damaged = damaged_;
  }

  LAZ_INLINE std::uint32_t symbol(Model& model, std::uint32_t symbols, std::uint32_t /*value*/) {
    const ModelTable table = next_table(pool_, model, symbols, true);
    const std::uint32_t found = table.find(state.position, state.range);
    narrow(table.see(found, state.range));
    return found;
  }

  LAZ_INLINE std::uint32_t bit(BitModel& model, std::uint32_t /*value*/) {
    const std::uint32_t split = model.split(state.range);
    const std::uint32_t found = state.position >= split ? 1 : 0;
    narrow({split & -found, split + ((state.range - 2 * split) & -found)});
    model.see(found);
    return found;
  }

  /// At most 19 bits, all values being as likely.
  LAZ_INLINE std::uint32_t raw(std::uint32_t bits, std::uint32_t /*value*/) {
    const std::uint32_t unit = state.range >> bits;
    const std::uint32_t found = state.position / unit;
    narrow({found * unit, unit});
    return found;
  }

  [[nodiscard]] LAZ_INLINE const Pool& pool() const { return pool_; }
  LAZ_INLINE void mark_damaged() { damaged_ = true; }
  LAZ_INLINE void mark_needed(bool /*needed*/) {}

 private:
  [[nodiscard]] LAZ_INLINE std::uint32_t byte_at(Offset at) const {
    return at < size_ ? read<1>(in_device_memory(bytes_) + at) : 0;
  }

  LAZ_INLINE void fill_window() {
    if constexpr (is_warp) state.window = byte_at(state.at / lanes * lanes + lane());
  }

  [[nodiscard]] LAZ_INLINE std::uint32_t next_four() const {
    if constexpr (!is_warp) {
      if (state.at + 4 <= size_) [[likely]] {
        return __builtin_bswap32(read<4>(bytes_ + state.at));
      }
    }
    return byte_at(state.at) << 24 | byte_at(state.at + 1) << 16 | byte_at(state.at + 2) << 8 | byte_at(state.at + 3);
  }

  LAZ_INLINE void narrow(Share share) {
    state.position -= share.start;
    state.range = share.size;
    if constexpr (is_warp) {
      LAZ_KEEP_LOOP
      for (; state.range < least_range; state.range <<= 8) {
        state.position = state.position << 8 | of_lane(state.window, state.at);
        if (++state.at % lanes == 0) fill_window();
      }
    } else {
      const std::uint32_t bits = shortfall(state.range);
      state.position = (std::uint64_t{state.position} << 32 | next_four()) << bits >> 32;
      state.range <<= bits;
      state.at += bits / 8;
    }
  }

  Pool pool_;
  char* bytes_;
  Offset size_;
  bool damaged_;
};

class Encoder {
 public:
  static constexpr bool encodes = true;

  struct State {
    std::uint64_t low;
    Offset at;
    std::uint32_t range;
  } state;

  LAZ_INLINE Encoder(const Cursor& cursor, const Pool& pool)
      : state{cursor.value, static_cast<Offset>(cursor.at), cursor.range},
        pool_(pool),
        bytes_(cursor.bytes),
        size_(cursor.size),
        needed_(cursor.needed) {}

  LAZ_INLINE void start() { state.range = ~0U; }

  /// Ends with the shortest number inside the range, as LASzip does, and zeros up to the four bytes that are read
  /// ahead.
  LAZ_INLINE void finish() {
    const std::uint32_t step = state.range > 2 * least_range ? least_range : least_range / 2;
    state.low = (state.low + step) & ~std::uint64_t{step == least_range ? 0xFF'FFFFU : 0xFFFFU};
    for (std::uint32_t i = 0; i < 4 + encoder_lead; ++i) shift_out(8);
  }

  LAZ_INLINE void save(Cursor& cursor) const {
    cursor.at = state.at;
    cursor.value = state.low;
    cursor.range = state.range;
    cursor.needed = needed_;
  }

  LAZ_INLINE std::uint32_t symbol(Model& model, std::uint32_t symbols, std::uint32_t value) {
    const ModelTable table = next_table(pool_, model, symbols, false);
    narrow(table.see(value, state.range));
    return value;
  }

  LAZ_INLINE std::uint32_t bit(BitModel& model, std::uint32_t value) {
    const std::uint32_t split = model.split(state.range);
    narrow({split & -value, split + ((state.range - 2 * split) & -value)});
    model.see(value);
    return value;
  }

  LAZ_INLINE std::uint32_t raw(std::uint32_t bits, std::uint32_t value) {
    const std::uint32_t unit = state.range >> bits;
    narrow({value * unit, unit});
    return value;
  }

  [[nodiscard]] LAZ_INLINE const Pool& pool() const { return pool_; }
  LAZ_INLINE void mark_damaged() {}
  LAZ_INLINE void mark_needed(bool needed) { needed_ |= needed; }

 private:
  /// The low end holds back three bytes above its own four, so that a carry seldom reaches those that were written.
  static constexpr std::uint32_t low_bits = 32 + 8 * encoder_lead;

  static LAZ_COLD void carry(char* end) {
    while (++*reinterpret_cast<std::uint8_t*>(--end) == 0) {
    }
  }

  LAZ_INLINE void shift_out(std::uint32_t bits) {
    if (state.at + 4 <= size_) [[likely]] {
      if (state.low >> low_bits != 0) [[unlikely]] {
        carry(bytes_ + state.at);
      }
      if constexpr (is_warp) {
        write<1>(in_device_memory(bytes_) + state.at, state.low >> (low_bits - 8));
      } else {
        write<4>(bytes_ + state.at, __builtin_bswap32(state.low >> (low_bits - 32)));
      }
    }
    state.low = state.low << bits & ((std::uint64_t{1} << low_bits) - 1);
    state.at += bits / 8;
  }

  LAZ_INLINE void narrow(Share share) {
    state.low += share.start;
    state.range = share.size;
    if constexpr (is_warp) {
      LAZ_KEEP_LOOP
      for (; state.range < least_range; state.range <<= 8) shift_out(8);
    } else {
      const std::uint32_t bits = shortfall(state.range);
      shift_out(bits);
      state.range <<= bits;
    }
  }

  Pool pool_;
  char* bytes_;
  Offset size_;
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

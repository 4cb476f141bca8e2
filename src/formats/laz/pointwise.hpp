#pragma once

#include <array>
#include <cstdint>

#include "formats/laz/colour.hpp"
#include "formats/laz/position.hpp"
#include "formats/laz/time.hpp"

// Point formats 0 to 3, in version 2 of their items: all fields of a point go through one coder.
namespace cloudsieve::formats::laz::inline LAZ_MACHINE {

/// The format's 16 kinds of return: a row for each number of returns, and a digit for each return number.
LAZ_TABLE std::uint32_t pointwise_kinds[8] = {0xFEDCBA98, 0xE0136AA9, 0xD1247BBA, 0xC3458CCB,
                                              0xB6789DDC, 0xAABCDEED, 0x9ABCDEFE, 0x89ABCDEF};

/// The 20 bytes that every record starts with.
class BasicFields {
 public:
  LAZ_INLINE void start(const char* record) {
    plane_.start(read<4>(record), read<4>(record + 4));
    last_ = Attributes::of(record);
  }

  template <class Coder>
  LAZ_INLINE void code(Coder& coder, char* record) {
    const Attributes last = last_;
    Attributes now = last;
    std::uint32_t x = 0, y = 0, z = 0, intensity = 0;
    if constexpr (Coder::encodes) {
      now = Attributes::of(record);
      x = read<4>(record), y = read<4>(record + 4), z = read<4>(record + 8), intensity = read<2>(record + 12);
    }
    const std::uint32_t changes =
        coder.symbol(changes_, 64,
                     (now.returns != last.returns) << 5 | (intensity != intensities_[now.kind()]) << 4 |
                         (now.classification != last.classification) << 3 | (now.scan_angle != last.scan_angle) << 2 |
                         (now.user_data != last.user_data) << 1 | (now.source != last.source));
    if (changes & 32) now.returns = coder.symbol(returns_.at(coder.pool(), last.returns), 256, now.returns);
    const std::uint32_t kind = now.kind();
    if (changes & 16)
      intensities_[kind] = intensity_.code(coder, std::min(kind, 3U), intensities_[kind], intensity).value;
    if (changes & 8)
      now.classification = coder.symbol(classes_.at(coder.pool(), last.classification), 256, now.classification);
    if (changes & 4) now.scan_angle = code_byte(coder, angles_[now.direction()], last.scan_angle, now.scan_angle);
    if (changes & 2) now.user_data = coder.symbol(user_data_.at(coder.pool(), last.user_data), 256, now.user_data);
    if (changes & 1) now.source = sources_.code(coder, 0, last.source, now.source).value;
    last_ = now;

    const auto plane = plane_.code(coder, kind, now.pulse_returns() == 1, x, y);
    z = height_.code(coder, return_level(now.number(), now.pulse_returns()), plane.z_context, z);
    if constexpr (!Coder::encodes) {
      write<8>(record, plane.x | std::uint64_t{plane.y} << 32);
      write<8>(record + 8, z | std::uint64_t{intensities_[kind] | now.returns << 16 | now.classification << 24} << 32);
      write<4>(record + 16, now.scan_angle | now.user_data << 8 | now.source << 16);
    }
  }

 private:
  struct Attributes {
    std::uint32_t returns, classification, scan_angle, user_data, source;

    static LAZ_INLINE Attributes of(const char* record) {
      return {read<1>(record + 14), read<1>(record + 15), read<1>(record + 16), read<1>(record + 17),
              read<2>(record + 18)};
    }
    [[nodiscard]] LAZ_INLINE std::uint32_t number() const { return returns & 7; }
    [[nodiscard]] LAZ_INLINE std::uint32_t pulse_returns() const { return returns >> 3 & 7; }
    [[nodiscard]] LAZ_INLINE std::uint32_t direction() const { return returns >> 6 & 1; }
    [[nodiscard]] LAZ_INLINE std::uint32_t kind() const {
      return pointwise_kinds[pulse_returns()] << 4 * number() >> 28;
    }
  };

  Attributes last_;
  std::array<std::uint16_t, 16> intensities_;  ///< The last of each kind of return. These and z start from 0.
  PlanePosition<16> plane_;
  Height height_;
  Integers<16, 4> intensity_;
  Integers<16, 1> sources_;
  Model changes_;
  std::array<Model, 2> angles_;
  ModelsByByte returns_, classes_, user_data_;  ///< By the last value.
};

/// In memory, an ExtraByte for each extra byte follows.
class WholePoints {
 public:
  struct ExtraByte {
    Model model;
    std::uint32_t last;
  };

  static constexpr bool may_be_absent = false;

  LAZ_INLINE void start(const Format& format, const Stream& /*stream*/, const char* record) {
    basic_.start(record);
    if (format.time) times_.start(read<8>(record + 20));
    if (format.colour) colour_ = read<6>(record + colour_at(format));
    const char* extra = record + format.record_size - format.extra_bytes;
    for (std::uint32_t i = 0; i < format.extra_bytes; ++i) extras()[i].last = read<1>(extra + i);
  }

  template <class Coder>
  LAZ_INLINE void code(Coder& coder, const Format& format, const Stream& /*stream*/, char* record, Cue& /*cue*/) {
    basic_.code(coder, record);
    if (format.time) keep<8>(coder, record + 20, times_.code(coder, given<8>(coder, record + 20)));
    if (format.colour) {
      char* field = record + colour_at(format);
      keep<6>(coder, field, colour_ = colours_.code(coder, colour_, given<6>(coder, field)));
    }
    char* field = record + format.record_size - format.extra_bytes;
    LAZ_KEEP_LOOP
    for (std::uint32_t i = 0; i < format.extra_bytes; ++i, ++field) {
      ExtraByte& extra = extras()[i];
      keep<1>(coder, field, extra.last = code_byte(coder, extra.model, extra.last, given<1>(coder, field)));
    }
  }

 private:
  static LAZ_INLINE std::uint32_t colour_at(const Format& format) { return format.time ? 28 : 20; }
  LAZ_INLINE ExtraByte* extras() { return reinterpret_cast<ExtraByte*>(this + 1); }

  BasicFields basic_;
  Times<false> times_;
  std::uint64_t colour_;
  Colours colours_;
};

}  // namespace cloudsieve::formats::laz::inline LAZ_MACHINE

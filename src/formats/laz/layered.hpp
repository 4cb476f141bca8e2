#pragma once

#include <array>
#include <cstdint>

#include "formats/laz/colour.hpp"
#include "formats/laz/position.hpp"
#include "formats/laz/time.hpp"

// Point formats 6 to 8, in versions 3 and 4 of their items. Each of the four scanner channels has its own models, and
// predicts from its own last point; a channel's first point is predicted from the point before it.
namespace cloudsieve::formats::laz::inline LAZ_MACHINE {

/// The parts of a Cue. Its low seven bits are the first layer's symbol for what changed.
namespace cue {
inline constexpr Cue number_change = 3;  ///< Of the return number: none, one up, one down, or any other.
inline constexpr Cue returns_changed = 4, angle_changed = 8, time_changed = 16, source_changed = 32;
inline constexpr Cue channel_changed = 64;

LAZ_INLINE std::uint32_t new_time(Cue cue) { return cue >> 4 & 1; }
LAZ_INLINE std::uint32_t channel(Cue cue) { return cue >> 8 & 3; }
/// 1 for a pulse's first return, plus 2 for its last.
LAZ_INLINE std::uint32_t place(Cue cue) { return cue >> 10 & 3; }
LAZ_INLINE std::uint32_t level(Cue cue) { return cue >> 12 & 7; }
LAZ_INLINE std::uint32_t z_context(Cue cue) { return cue >> 16; }
}  // namespace cue

LAZ_INLINE std::uint32_t channel_of(const char* record) { return read<1>(record + 15) >> 4 & 3; }

/// The format's 6 kinds of return: a row for each number of returns, and a digit for each return number.
LAZ_TABLE std::uint64_t layered_kinds[16] = {
    0x0123453445555555, 0x1013333333333333, 0x2124444444433333, 0x3345444444444444,
    0x4344544444444444, 0x5344454444444444, 0x3344445444444444, 0x4344444544444444,
    0x4344444454444444, 0x5344444445444444, 0x5344444444544444, 0x5334444444455444,
    0x5334444444455544, 0x5334444444445554, 0x5334444444444555, 0x5334444444444455};

/// The first layer: the channel, the returns, x and y, and whether the time, the scan angle and the source changed.
class ReturnsAndXy {
 public:
  static constexpr bool may_be_absent = false;

  LAZ_INLINE void start(const Format& /*format*/, const Stream& /*stream*/, const char* record) {
    current_ = channel_of(record);
    Channel& channel = channels_[current_];
    channel.started = true;
    channel.last = Attributes::of(record);
    channel.plane.start(read<4>(record), read<4>(record + 4));
  }

  template <class Coder>
  LAZ_INLINE void code(Coder& coder, const Format& /*format*/, const Stream& /*stream*/, char* record, Cue& cue) {
    Channel& before = channels_[current_];
    Attributes now{};
    std::uint32_t number = current_;
    std::uint32_t changes = 0;
    if constexpr (Coder::encodes) {
      now = Attributes::of(record);
      number = channel_of(record);
      changes = now.changes_from((channels_[number].started ? channels_[number] : before).last) |
                (number != current_ ? cue::channel_changed : 0);
    }
    changes = coder.symbol(before.changes[before.last.place() + 4 * before.new_time], 128, changes);
    if (changes & cue::channel_changed) {
      current_ = (current_ + 1 + coder.symbol(before.next_channel, 3, (number - current_ - 1) % 4)) % 4;
      if (Channel& next = channels_[current_]; !next.started) {
        next.started = true;
        next.last = before.last;
        next.plane.start_from(before.plane);
      }
    }

    Channel& channel = channels_[current_];
    code_returns(coder, channel, changes, now);
    channel.last = now;
    channel.new_time = cue::new_time(changes);
    const std::uint32_t kind = layered_kinds[now.returns] << 4 * now.number >> 60;
    const auto plane = channel.plane.code(coder, 2 * kind + cue::new_time(changes), now.returns == 1,
                                          given<4>(coder, record), given<4>(coder, record + 4));
    keep<8>(coder, record, plane.x | std::uint64_t{plane.y} << 32);
    keep<1>(coder, record + 14, now.number | now.returns << 4);
    cue = changes | current_ << 8 | now.place() << 10 | return_level(now.number, now.returns) << 12 |
          plane.z_context << 16;
  }

 private:
  struct Attributes {
    std::uint32_t number, returns;
    std::uint32_t angle, source;  ///< These and the time only in encoding.
    std::uint64_t time;

    static LAZ_INLINE Attributes of(const char* record) {
      const std::uint32_t both = read<1>(record + 14);
      return {both & 15, both >> 4, read<2>(record + 18), read<2>(record + 20), read<8>(record + 22)};
    }

    [[nodiscard]] LAZ_INLINE std::uint32_t place() const { return (number == 1 ? 1 : 0) + (number >= returns ? 2 : 0); }

    /// LASzip compares times as doubles. So does this for NaN, but it keeps the sign of a zero, which that loses.
    [[nodiscard]] LAZ_INLINE std::uint32_t changes_from(const Attributes& last) const {
      const std::uint32_t up = (number - last.number) % 16;
      const bool is_nan = time << 1 > std::uint64_t{0x7FF} << 53;
      return (up < 2     ? up
              : up == 15 ? 2
                         : 3) |
             (returns != last.returns ? cue::returns_changed : 0) | (angle != last.angle ? cue::angle_changed : 0) |
             (time != last.time || is_nan ? cue::time_changed : 0) | (source != last.source ? cue::source_changed : 0);
    }
  };

  struct Channel {
    Attributes last;
    std::uint32_t new_time;
    bool started;
    std::array<Model, 8> changes;
    Model next_channel, number_within_pulse;
    std::array<Model, 16> returns, numbers;  ///< By the last value.
    PlanePosition<12> plane;
  };

  template <class Coder>
  static LAZ_INLINE void code_returns(Coder& coder, Channel& channel, std::uint32_t changes, Attributes& now) {
    const std::uint32_t returns = channel.last.returns, number = channel.last.number;
    now.returns = changes & cue::returns_changed ? coder.symbol(channel.returns[returns], 16, now.returns) : returns;
    if (const std::uint32_t change = changes & cue::number_change; change != 3) {
      now.number = (number + (change & 1) - change / 2) % 16;
    } else if (changes & cue::time_changed) {
      now.number = coder.symbol(channel.numbers[number], 16, now.number);
    } else {
      now.number = (number + 2 + coder.symbol(channel.number_within_pulse, 13, (now.number - number - 2) % 16)) % 16;
    }
  }

  std::array<Channel, 4> channels_;
  std::uint32_t current_;
};

/// What most of the fields below have in common. Each is the models of one channel.
template <unsigned size, bool is_item = false>
struct LayerField {
  using Value = Word<size>;
  static constexpr unsigned bytes = size;
  static constexpr bool own_item = is_item;  ///< Whether it is outside the 30 bytes of format 6.

  LAZ_INLINE void start(Value /*value*/) {}
  static LAZ_INLINE Value from_record(Value stored) { return stored; }
  static LAZ_INLINE Value to_record(Value value, Cue /*cue*/) { return value; }
  /// A layer that no point needs is left out of the chunk.
  static LAZ_INLINE bool needs_layer(Value last, Value value, Cue /*cue*/) { return value != last; }
};

struct ZField : LayerField<4> {
  Height height;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the base only has the defaults.
  LAZ_INLINE void start(Value z) { height.start(z); }
  template <class Coder>
  LAZ_INLINE Value code(Coder& coder, Value /*last*/, Value z, Cue cue) {
    return height.code(coder, cue::level(cue), cue::z_context(cue), z);
  }
};

struct ClassificationField : LayerField<1> {
  std::array<Model, 64> models;

  template <class Coder>
  LAZ_INLINE Value code(Coder& coder, Value last, Value value, Cue cue) {
    return coder.symbol(models[last % 32 * 2 + (cue::place(cue) == 3 ? 1 : 0)], 256, value);
  }
};

/// The six flags that share a byte with the channel.
struct FlagsField : LayerField<1> {
  std::array<Model, 64> models;

  static LAZ_INLINE Value from_record(Value stored) { return (stored & 15) | stored >> 6 << 4; }
  static LAZ_INLINE Value to_record(Value value, Cue cue) {
    return (value & 15) | cue::channel(cue) << 4 | value >> 4 << 6;
  }
  template <class Coder>
  LAZ_INLINE Value code(Coder& coder, Value last, Value value, Cue /*cue*/) {
    return coder.symbol(models[last], 64, value);
  }
};

struct IntensityField : LayerField<2> {
  std::array<std::uint16_t, 8> latest;
  Integers<16, 4> integers;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the base only has the defaults.
  LAZ_INLINE void start(Value value) {
    for (std::uint16_t& one : latest) one = value;
  }
  template <class Coder>
  LAZ_INLINE Value code(Coder& coder, Value /*last*/, Value value, Cue cue) {
    std::uint16_t& alike = latest[2 * cue::place(cue) + cue::new_time(cue)];
    return alike = integers.code(coder, cue::place(cue), alike, value).value;
  }
};

struct ScanAngleField : LayerField<2> {
  Integers<16, 2> integers;

  template <class Coder>
  LAZ_INLINE Value code(Coder& coder, Value last, Value value, Cue cue) {
    return cue & cue::angle_changed ? integers.code(coder, cue::new_time(cue), last, value).value : last;
  }
};

struct UserDataField : LayerField<1> {
  std::array<Model, 64> models;

  template <class Coder>
  LAZ_INLINE Value code(Coder& coder, Value last, Value value, Cue /*cue*/) {
    return coder.symbol(models[last / 4], 256, value);
  }
};

struct PointSourceField : LayerField<2> {
  Integers<16, 1> integers;

  template <class Coder>
  LAZ_INLINE Value code(Coder& coder, Value last, Value value, Cue cue) {
    return cue & cue::source_changed ? integers.code(coder, 0, last, value).value : last;
  }
};

struct TimeField : LayerField<8> {
  Times<true> times;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the base only has the defaults.
  LAZ_INLINE void start(Value time) { times.start(time); }
  static LAZ_INLINE bool needs_layer(Value /*last*/, Value /*time*/, Cue cue) { return cue & cue::time_changed; }
  template <class Coder>
  LAZ_INLINE Value code(Coder& coder, Value last, Value time, Cue cue) {
    return cue & cue::time_changed ? times.code(coder, time) : last;
  }
};

struct ColourField : LayerField<6, true> {
  Colours colours;

  static LAZ_INLINE bool needs_layer(Value last, Value colour, Cue /*cue*/) {
    return colour != last || !Colours::is_grey(colour);
  }
  template <class Coder>
  LAZ_INLINE Value code(Coder& coder, Value last, Value colour, Cue /*cue*/) {
    return colours.code(coder, last, colour);
  }
};

struct InfraredField : LayerField<2, true> {
  Model changes, low_bytes, high_bytes;

  template <class Coder>
  LAZ_INLINE Value code(Coder& coder, Value last, Value value, Cue /*cue*/) {
    const std::uint32_t changed = coder.symbol(changes, 4, differing_bytes<2>(last, value));
    const Value low = changed & 1 ? code_byte(coder, low_bytes, last, value) : last & 0xFF;
    return (changed & 2 ? code_byte(coder, high_bytes, last >> 8, value >> 8) : last >> 8) << 8 | low;
  }
};

struct ExtraByteField : LayerField<1, true> {
  Model model;

  template <class Coder>
  LAZ_INLINE Value code(Coder& coder, Value last, Value value, Cue /*cue*/) {
    return code_byte(coder, model, last, value);
  }
};

/// Any layer but the first.
template <class Field>
class Layer {
 public:
  static constexpr bool may_be_absent = true;

  LAZ_INLINE void start(const Format& /*format*/, const Stream& stream, const char* record) {
    current_ = channel_of(record);
    start_channel(current_, Field::from_record(read<Field::bytes>(record + stream.field_at)));
  }

  template <class Coder>
  LAZ_INLINE void code(Coder& coder, const Format& format, const Stream& stream, char* record, Cue cue) {
    // Version 3 has two slips in the items after the first, which every reader must repeat. They take channel 0 unless
    // the channel has just changed; and on turning to one that has started, use the last value of the one they leave.
    const bool slips = Field::own_item && !format.version_4;
    const std::uint32_t channel = slips && (cue & cue::channel_changed) == 0 ? 0 : cue::channel(cue);
    std::uint32_t source = channel;
    if (channel != current_) {
      if (!started_[channel]) {
        start_channel(channel, last_[current_]);
      } else if (slips) {
        source = current_;
      }
      current_ = channel;
    }
    char* field = record + stream.field_at;
    const Value last = last_[source];
    const Value value = fields_[channel].code(coder, last, Field::from_record(given<Field::bytes>(coder, field)), cue);
    coder.mark_needed(Field::needs_layer(last, value, cue));
    keep<Field::bytes>(coder, field, Field::to_record(last_[source] = value, cue));
  }

  /// In place of decoding a layer that is absent.
  LAZ_INLINE void repeat(const Stream& stream, char* record, Cue cue) const {
    write_alone<Field::bytes>(record + stream.field_at, Field::to_record(last_[current_], cue));
  }

 private:
  using Value = typename Field::Value;

  LAZ_INLINE void start_channel(std::uint32_t channel, Value value) {
    started_[channel] = true;
    fields_[channel].start(last_[channel] = value);
  }

  std::array<Field, 4> fields_;
  std::array<Value, 4> last_;
  std::array<bool, 4> started_;
  std::uint32_t current_;
};

}  // namespace cloudsieve::formats::laz::inline LAZ_MACHINE

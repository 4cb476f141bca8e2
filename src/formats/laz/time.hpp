#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "formats/laz/integers.hpp"

namespace cloudsieve::formats::laz::inline LAZ_MACHINE {

/// GPS times, with each double's bits taken as an integer. Four sequences are followed, as where flight lines are
/// mixed, and a time is predicted as a multiple of its sequence's usual step. In a layered chunk, the first layer says
/// when a time repeats, so there is no event for that.
template <bool layered>
class Times {
 public:
  LAZ_INLINE void start(std::uint64_t time) { sequences_[0].time = time; }

  template <class Coder>
  LAZ_INLINE std::uint64_t code(Coder& coder, std::uint64_t time) {
    LAZ_KEEP_LOOP
    for (std::uint32_t switches = 0; switches < 4; ++switches) {
      Sequence& sequence = sequences_[current_];
      const std::uint32_t event = code_event(coder, sequence, Coder::encodes ? event_for(time) : 0);
      if (event <= most_backward) return sequence.time += code_step(coder, sequence, event, time - sequence.time);
      if (event < new_sequence) return sequence.time;
      if (event == new_sequence) {
        const std::uint64_t high = steps_.code(coder, 8, sequence.time >> 32, time >> 32).value;
        time = high << 32 | code_raw(coder, 32, time);
        current_ = newest_ = (newest_ + 1) % 4;
        sequences_[current_] = {time};
        return time;
      }
      current_ = (current_ + event - new_sequence) % 4;
    }
    coder.mark_damaged();
    return 0;
  }

 private:
  /// Events 0 to 500 are those multiples of the step, and 501 to 510 are -1 to -10. The three after new_sequence switch
  /// to another sequence.
  static constexpr std::uint32_t most_forward = 500, most_backward = 510, repeat = 511;
  static constexpr std::uint32_t new_sequence = layered ? 511 : 512;

  struct Sequence {
    std::uint64_t time;
    std::uint32_t step;    ///< Signed; 0 until there is one.
    std::uint32_t misses;  ///< Steps that were no useful multiple, since the last that was the usual one.
  };

  static LAZ_INLINE bool is_short(std::uint64_t step) { return (step + (1U << 31)) >> 32 == 0; }

  [[nodiscard]] LAZ_INLINE std::uint32_t event_for(std::uint64_t time) const {
    const Sequence& sequence = sequences_[current_];
    const std::uint64_t step = time - sequence.time;
    if (!layered && step == 0) return repeat;
    if (!is_short(step)) {
      for (std::uint32_t i = 1; i < 4; ++i) {
        if (is_short(time - sequences_[(current_ + i) % 4].time)) return new_sequence + i;
      }
      return new_sequence;
    }
    if (sequence.step == 0) return 0;
    const float ratio = static_cast<float>(static_cast<std::int32_t>(step)) /
                        static_cast<float>(static_cast<std::int32_t>(sequence.step));
    // Any multiple would decode. This is LASzip's on x86, where 2^31 turns negative.
    if (ratio >= 0x1p31F) return most_backward;
    const auto multiple = static_cast<std::int32_t>(std::round(ratio));
    return multiple >= 0 ? std::min(multiple, 500) : most_forward - std::max(multiple, -10);
  }

  /// A sequence with no step has no multiples, and so a smaller model: a repeat, a first step, and the last four
  /// events.
  template <class Coder>
  LAZ_INLINE std::uint32_t code_event(Coder& coder, const Sequence& sequence, std::uint32_t event) {
    if (sequence.step != 0) return coder.symbol(events_, new_sequence + 4, event);
    constexpr std::uint32_t first_step = layered ? 0 : 1;
    const std::uint32_t given = event == 0 ? first_step : event < new_sequence ? 0 : event - most_backward;
    const std::uint32_t symbol = coder.symbol(first_events_, first_step + 5, given);
    return symbol == first_step ? 0 : !layered && symbol == 0 ? repeat : symbol + most_backward;
  }

  template <class Coder>
  LAZ_INLINE std::int32_t code_step(Coder& coder, Sequence& sequence, std::uint32_t event, std::uint32_t step) {
    std::uint32_t context = event == 1 ? 1 : event < 10 ? 2 : event < most_forward ? 3 : 5;
    const bool misses = event == 0 || event == most_forward || event == most_backward;
    if (misses) context = sequence.step == 0 ? 0 : event == 0 ? 7 : event == most_forward ? 4 : 6;
    const std::uint32_t multiple = event <= most_forward ? event : most_forward - event;
    step = steps_.code(coder, context, multiple * sequence.step, step).value;
    if (event == 1) sequence.misses = 0;
    if (misses && (sequence.step == 0 || ++sequence.misses > 3)) sequence.step = step, sequence.misses = 0;
    return static_cast<std::int32_t>(step);
  }

  std::array<Sequence, 4> sequences_;
  std::uint32_t current_, newest_;
  Model events_, first_events_;
  Integers<32, 9> steps_;
};

}  // namespace cloudsieve::formats::laz::inline LAZ_MACHINE

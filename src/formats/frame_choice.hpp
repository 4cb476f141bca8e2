#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cloudsieve {

/// The frames from `first` to `last`, both included.
struct FrameRange {
  static constexpr std::size_t to_the_end = SIZE_MAX;

  std::size_t first = 0;
  std::size_t last = to_the_end;

  /// With a number for its end. Throws unless a sequence of `count` frames has all of it.
  [[nodiscard]] FrameRange within(std::size_t count) const;
  /// With the frames before it that make a trail of `trail` frames behind its first, as far as there are any.
  [[nodiscard]] FrameRange with_trail(std::size_t trail) const;
  [[nodiscard]] std::size_t size() const { return last - first + 1; }
  bool operator==(const FrameRange&) const = default;
};

/// "7", "2:5", "2:", ":5" or ":". Throws a UsageError.
FrameRange parse_frames(std::string_view text);
std::string to_text(const FrameRange& range);

/// What to read of a recording.
struct FrameChoice {
  std::string topic;                 ///< May be empty where only one holds clouds.
  std::optional<FrameRange> frames;  ///< These together. With none it is the first, and a warning says so.
  std::string fixed_frame;           ///< If not empty, each frame is moved into it, as at its stamp.
  bool drop_zero = false;            ///< Points at the sensor itself get no position.

  bool operator==(const FrameChoice&) const = default;
};

}  // namespace cloudsieve

#include "formats/frame_choice.hpp"

#include <algorithm>
#include <charconv>

#include "core/error.hpp"
#include "core/text.hpp"

namespace cloudsieve {

FrameRange FrameRange::within(std::size_t count) const {
  if (count == 0) throw Error("there are no frames");
  const FrameRange range{first, last == to_the_end ? count - 1 : last};
  if (const std::size_t greatest = std::max(range.first, range.last); greatest >= count)
    throw Error("there is no frame {}; the frames are 0 to {}", greatest, count - 1);
  return range;
}

FrameRange FrameRange::with_trail(std::size_t trail) const {
  return {first - std::min(first, std::max<std::size_t>(trail, 1) - 1), last};
}

FrameRange parse_frames(std::string_view text) {
  const std::vector<std::string_view> ends = split(text, ':');
  const auto refuse = [] { throw UsageError("expected a frame's number from 0, or A:B, or : for all"); };
  if (trimmed(text).empty() || ends.size() > 2) refuse();
  const auto number = [&](std::string_view digits, std::size_t if_empty) -> std::size_t {
    digits = trimmed(digits);
    if (digits.empty()) return if_empty;
    std::uint32_t value = 0;
    const auto [end, problem] = std::from_chars(digits.begin(), digits.end(), value);
    if (problem != std::errc() || end != digits.end()) refuse();
    return value;
  };
  const FrameRange range{number(ends.front(), 0), number(ends.back(), FrameRange::to_the_end)};
  if (range.first > range.last) throw UsageError("the first frame must not come after the last");
  return range;
}

std::string to_text(const FrameRange& range) {
  if (range.first == range.last) return fmt::to_string(range.first);
  if (range.last != FrameRange::to_the_end) return fmt::format("{}:{}", range.first, range.last);
  return range.first == 0 ? ":" : fmt::format("{}:", range.first);
}

}  // namespace cloudsieve

#include "document/layer.hpp"

namespace cloudsieve {

std::optional<FrameRange> SavedLayer::frames_to_read() const {
  const std::optional<FrameRange> own = frame ? FrameRange{*frame, *frame} : choice.frames;
  return own ? std::optional(own->with_trail(trail)) : std::nullopt;
}

std::span<const std::string> SavedLayer::files_to_read() const {
  const auto frames = frames_to_read();
  if (!frames) return files;
  const FrameRange range = frames->within(files.size());
  return std::span(files).subspan(range.first, range.size());
}

ReadOptions SavedLayer::read_options() const { return {.columns = columns}; }

}  // namespace cloudsieve

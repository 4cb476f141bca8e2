#include "document/layer.hpp"
#include "formats/recording.hpp"

namespace cloudsieve {
namespace {

/// Whether its frames are its files, rather than in them.
bool has_file_for_each_frame(const SavedLayer& layer) {
  return layer.files.size() > 1 && !is_recording(layer.files[0]);
}

}  // namespace

std::optional<FrameRange> SavedLayer::frames_to_read() const {
  const std::optional<FrameRange> own = frame ? FrameRange{*frame, *frame} : choice.frames;
  return own ? std::optional(own->with_trail(trail)) : std::nullopt;
}

std::span<const std::string> SavedLayer::files_to_read() const {
  const auto frames = frames_to_read();
  if (!frames || !has_file_for_each_frame(*this)) return files;
  const FrameRange range = frames->within(files.size());
  return std::span(files).subspan(range.first, range.size());
}

ReadOptions SavedLayer::read_options() const {
  ReadOptions options{.columns = columns, .choice = choice};
  options.choice.frames = has_file_for_each_frame(*this) ? std::nullopt : frames_to_read();
  return options;
}

}  // namespace cloudsieve

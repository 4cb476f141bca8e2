#include "document/frames.hpp"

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

Sequence sequence_of(const SavedLayer& layer, const Progress& progress) {
  return {layer.files, {.columns = layer.columns, .progress = progress, .choice = layer.choice}, layer.trail};
}

Sequence sequence_of(const Layer& layer) {
  const FrameInfo* frame = frame_info_of(layer.pipeline->cloud().header());
  ReadOptions options{.columns = layer.columns, .choice = layer.choice};
  options.choice.frames.reset();
  return {layer.files, options, layer.trail, frame != nullptr ? frame->recording : nullptr};
}

void hold_colour_range(Pipeline& pipeline) {
  if (!pipeline.colour_range() && pipeline.colouring().name != "frame" &&
      pipeline.colouring().kind == Paint::Kind::scalar && pipeline.wait_for_numbers().kept > 0)
    pipeline.set_colour_range(pipeline.numbers().colour_range);
}

}  // namespace cloudsieve

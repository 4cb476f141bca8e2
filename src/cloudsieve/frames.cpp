#include "cloudsieve/frames.hpp"

#include "cloudsieve/detail/files.hpp"
#include "cloudsieve/detail/translation.hpp"
#include "core/interruption.hpp"
#include "formats/sequence.hpp"
#include "memory/fork_guard.hpp"

namespace cloudsieve::v1 {

using namespace detail;

struct FrameReader::Parts {
  Sequence sequence;
  Backend backend;

  [[nodiscard]] Files files(std::size_t first, std::size_t last) const {
    require_unforked();
    if (first > last) refuse("the first frame, {}, must not come after the last, {}", first, last);
    auto [names, read] = sequence.at(FrameRange{first, last});
    read.progress = interruption();
    return {std::move(names), std::move(read)};
  }
};

FrameReader::FrameReader(const std::filesystem::path& path, const FrameOptions& options, const ReadOptions& reading)
    : FrameReader(of_files({path}, options, reading)) {}

FrameReader FrameReader::of_files(const std::vector<std::filesystem::path>& paths, const FrameOptions& options,
                                  const ReadOptions& reading) {
  return translating([&] {
    Files files = files_of(paths, reading);
    files.read.choice = {
        .topic = options.topic, .fixed_frame = options.fixed_frame, .drop_zero = options.drop_zero_range};
    return FrameReader(std::make_shared<const Parts>(Parts{{files.names, files.read}, reading.backend}));
  });
}

std::size_t FrameReader::size() const { return parts_->sequence.size(); }

std::string FrameReader::topic() const { return parts_->sequence.topic(); }

std::vector<std::int64_t> FrameReader::times() const {
  const std::span<const Nanoseconds> all = parts_->sequence.times();
  return {all.begin(), all.end()};
}

FrameReader::Frame FrameReader::together(std::size_t first, std::size_t last) const {
  return translating([&] {
    const Files files = parts_->files(first, last);
    const Source source = read_source(files.names, files.read);
    Frame frame{cloud_of(files, source, parts_->backend), std::min(last, size() - 1)};
    const Table* table = std::get_if<Table>(&source);
    if (const FrameInfo* info = table != nullptr ? frame_info_of(*table) : nullptr) {
      frame.stamp = info->stamp;
      frame.frame_id = info->frame_id;
    } else if (!parts_->sequence.times().empty()) {
      frame.stamp = parts_->sequence.times()[frame.number];
    }
    return frame;
  });
}

FilterReport FrameReader::filter(std::size_t first, std::size_t last, const std::vector<Step>& steps,
                                 const std::filesystem::path& output, const WriteOptions& options) const {
  return translating([&] { return filter_files(parts_->files(first, last), steps, output, options, parts_->backend); });
}

std::vector<std::string> cloud_topics(const std::filesystem::path& recording) {
  return translating([&] {
    if (!is_recording(recording)) throw engine::Error("{}: it is no recording", recording.native());
    const Sequence sequence({recording}, {.progress = interruption(), .takes_any_topic = true});
    std::vector<std::string> names;
    for (const Recording::Topic& topic : sequence.recording()->topics()) names.push_back(topic.name);
    return names;
  });
}

}  // namespace cloudsieve::v1

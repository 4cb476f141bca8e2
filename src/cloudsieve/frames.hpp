#pragma once

#include <cstdint>
#include <filesystem>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cloudsieve/files.hpp"

namespace cloudsieve::v1 {

struct FrameOptions {
  std::string topic{};           ///< Needed only if several of a recording's topics hold clouds.
  std::string fixed_frame{};     ///< If not empty, each frame is moved into it by the recording's transforms.
  bool drop_zero_range = false;  ///< Leave out a recording's points that are at the sensor itself.
};

/// The frames of a recording's topic, of a folder, or of a list of files. A recording is opened once, here. Copies
/// share it, and any thread may read from them.
class FrameReader {
 public:
  struct Frame {
    Cloud cloud;
    std::size_t number = 0;
    std::optional<std::int64_t> stamp{};  ///< Nanoseconds: the message header's, or the time that a file has.
    std::string frame_id{};               ///< The sensor's frame, if a recording names it.
  };

  /// Reads the frame that it is at each time that it is dereferenced.
  class Iterator {
   public:
    // NOLINTBEGIN(readability-identifier-naming): the standard's names.
    using iterator_category = std::input_iterator_tag;
    using value_type = Frame;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = Frame;
    // NOLINTEND(readability-identifier-naming)

    Iterator() = default;
    Iterator(const FrameReader& reader, std::size_t number) : reader_(&reader), number_(number) {}
    Frame operator*() const { return reader_->at(number_); }
    Iterator& operator++() { return *this = {*reader_, number_ + 1}; }
    Iterator operator++(int) { return {*reader_, number_++}; }
    bool operator==(const Iterator& other) const { return number_ == other.number_; }
    bool operator!=(const Iterator& other) const { return number_ != other.number_; }

   private:
    const FrameReader* reader_ = nullptr;
    std::size_t number_ = 0;
  };

  explicit FrameReader(const std::filesystem::path& path, const FrameOptions& options = {},
                       const ReadOptions& reading = {});
  /// A file for each frame, or the parts of one recording.
  static FrameReader of_files(const std::vector<std::filesystem::path>& paths, const FrameOptions& options = {},
                              const ReadOptions& reading = {});

  [[nodiscard]] std::size_t size() const;
  /// Empty for files.
  [[nodiscard]] std::string topic() const;
  /// When each frame was logged, in nanoseconds. Empty for files that have no times.
  [[nodiscard]] std::vector<std::int64_t> times() const;

  [[nodiscard]] Frame at(std::size_t number) const { return together(number, number); }
  /// The frames from `first` to `last`, both included, as one cloud. The number and the stamp are the last one's.
  [[nodiscard]] Frame together(std::size_t first, std::size_t last) const;
  [[nodiscard]] Iterator begin() const { return {*this, 0}; }
  [[nodiscard]] Iterator end() const { return {*this, size()}; }

  /// As filter_with(), for those frames together.
  FilterReport filter(std::size_t first, std::size_t last, const std::vector<Step>& steps,
                      const std::filesystem::path& output, const WriteOptions& options = {}) const;

 private:
  struct Parts;
  explicit FrameReader(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

  std::shared_ptr<const Parts> parts_;
};

/// The topics of a recording that hold clouds, by name.
std::vector<std::string> cloud_topics(const std::filesystem::path& recording);

}  // namespace cloudsieve::v1

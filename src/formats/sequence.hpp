#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/read.hpp"
#include "formats/recording.hpp"

namespace cloudsieve {

inline constexpr std::size_t max_trail = 10'000;

/// Frames in their order: those of one topic of a recording, which it keeps open, or else one for each file.
class Sequence {
 public:
  /// What to read for one frame.
  struct Frame {
    std::vector<std::string> files;
    ReadOptions read;
  };

  /// Each frame comes with those before it, `trail` in all. Throws if a recording cannot be opened, or the options
  /// choose a topic or frames that it does not have. `opened` is the files' recording, if the caller has it.
  Sequence(std::vector<std::string> files, ReadOptions options, std::size_t trail = 1,
           std::shared_ptr<const Recording> opened = nullptr);

  [[nodiscard]] std::size_t size() const { return topic_ != nullptr ? topic_->times.size() : files_.size(); }
  /// Those that the options name, or all.
  [[nodiscard]] FrameRange chosen() const { return chosen_; }
  /// Null, and empty, for files.
  [[nodiscard]] const Recording* recording() const { return recording_.get(); }
  [[nodiscard]] std::string topic() const { return topic_ != nullptr ? topic_->name : ""; }
  [[nodiscard]] Frame at(std::size_t number) const { return at(FrameRange{number, number}); }
  [[nodiscard]] Frame at(FrameRange together) const;
  /// For an output that is made from it: its file's name, or the recording's with its number, as "drive-000012.pcd".
  [[nodiscard]] std::filesystem::path name_of(std::size_t number) const;

  /// When each frame was logged, ascending. Files have times if all their names are, or a times.txt or timestamps.txt
  /// as KITTI's lies beside their folder. Otherwise there are none.
  [[nodiscard]] std::span<const Nanoseconds> times() const { return topic_ != nullptr ? topic_->times : times_; }

 private:
  std::vector<std::string> files_;
  ReadOptions options_;
  std::size_t trail_;
  FrameRange chosen_;
  std::shared_ptr<const Recording> recording_;
  const Recording::Topic* topic_ = nullptr;
  std::vector<Nanoseconds> times_;
};

/// The place of the time that is nearest to `time`, among some that ascend.
std::size_t frame_at(std::span<const Nanoseconds> times, Nanoseconds time);

/// "drive" for "a/drive.db3.zstd" and for "a/drive/".
std::string stem_of_recording(const std::filesystem::path& path);

/// "a/out-000012.png" for "a/out.png". A name that holds %d, or the like of %04d, gets the number there instead.
std::filesystem::path numbered(const std::filesystem::path& path, std::size_t number);
bool has_place_for_number(const std::filesystem::path& path);

}  // namespace cloudsieve

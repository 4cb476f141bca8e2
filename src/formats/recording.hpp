#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "formats/frame_info.hpp"

namespace cloudsieve {

/// Whether a path is a bag, an MCAP file or a rosbag2 database, or a folder that holds the files of one.
bool is_recording(const std::filesystem::path& path);
/// Whether they all are, and so are the parts of one.
bool are_recordings(std::span<const std::filesystem::path> paths);

/// The files that hold its messages, in the order of the numbers in their names: the path itself, unless it is a
/// folder. None for a folder that is no recording.
std::vector<std::filesystem::path> files_of_recording(const std::filesystem::path& path);

/// The clouds that a robot logged, topic by topic. Any thread may use it. Its errors leave out its name.
class Recording : public std::enable_shared_from_this<Recording> {
 public:
  struct Topic {
    std::string name;
    std::vector<Nanoseconds> times;  ///< When each frame was logged, ascending. There is at least one.
  };

  /// Several paths are the parts of one recording. While a result lives and its files stay as they are, opening them
  /// again gives the same one at once.
  static std::shared_ptr<const Recording> open(std::span<const std::filesystem::path> paths,
                                               const Progress& progress = {});
  virtual ~Recording() = default;

  /// Those that hold clouds, by name. There is at least one.
  [[nodiscard]] virtual std::span<const Topic> topics() const = 0;
  /// An empty name stands for the only one, or with `takes_any` for the first. The error lists them.
  [[nodiscard]] const Topic& topic(std::string_view name, bool takes_any = false) const;
  [[nodiscard]] virtual std::vector<std::string> warnings() const = 0;

  /// The frames together, with their fields as the messages have them, and a FrameInfo as the table's origin.
  [[nodiscard]] virtual Table read(const Topic& topic, FrameRange frames, const FrameChoice& choice,
                                   const Progress& progress) const = 0;
  /// What a frame that was read could be moved into: the frames that its own lies in, the nearest first.
  [[nodiscard]] virtual std::vector<std::string> fixed_frames(const FrameInfo& frame) const = 0;
};

}  // namespace cloudsieve

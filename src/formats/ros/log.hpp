#pragma once

#include <span>

#include "formats/ros/storage.hpp"

namespace cloudsieve::formats::ros {

/// Where a message is among a recording's files.
struct Place {
  Entry entry;
  std::uint32_t file = 0;
  std::uint32_t block = 0;
};

struct Message {
  std::string bytes;
  bool is_cdr = false;  ///< Otherwise it is ROS 1's.
};

/// The messages of all of a recording's files. Any thread may list and read them.
class Log {
 public:
  using Filter = std::function<bool(const Channel&)>;

  Log(std::span<const std::filesystem::path> files, const Progress& progress);

  [[nodiscard]] std::vector<Channel> channels() const;
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  /// When its first and its last message were logged.
  [[nodiscard]] Nanoseconds start() const { return start_; }
  [[nodiscard]] Nanoseconds end() const { return end_; }

  /// The messages that were logged from `from` to `to`, in the order of their times and then of their places.
  /// Throws for more than `most`.
  [[nodiscard]] std::vector<Place> list(const Filter& wanted, Nanoseconds from, Nanoseconds to, std::size_t most,
                                        const Progress& progress = {}) const;
  [[nodiscard]] const Channel& channel_of(const Place& place) const;
  [[nodiscard]] Message read(const Place& place) const;

 private:
  mutable ChunkCache cache_{std::size_t{64} << 20};
  std::vector<std::unique_ptr<Storage>> storages_;
  std::vector<std::string> warnings_;
  Nanoseconds start_ = latest_time;
  Nanoseconds end_ = 0;
};

/// Whether its messages are in an encoding that is read, and of the type "package/Name", with or without "msg".
bool has_type(const Channel& channel, std::string_view type);

/// ROS 1 writes the names of topics and frames with a slash before them or without, and means the same.
std::string_view without_slashes(std::string_view name);

}  // namespace cloudsieve::formats::ros

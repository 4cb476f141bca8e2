#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "formats/frame_info.hpp"
#include "formats/input_file.hpp"
#include "formats/ros/recent.hpp"

namespace cloudsieve::formats::ros {

/// Times are clamped to 0 and this, so that their sums and differences are safe.
inline constexpr Nanoseconds latest_time = Nanoseconds{1} << 62;

/// One publisher's messages on a topic. A file may have several for one topic.
struct Channel {
  std::string topic;
  std::string type;      ///< "sensor_msgs/msg/PointCloud2"
  std::string encoding;  ///< "cdr", "ros1", or one that is not read.
};

/// Where a message is, and when it was logged.
struct Entry {
  Nanoseconds time = 0;
  std::uint64_t place = 0;  ///< In its block.
  std::uint32_t channel = 0;
};

/// What is remembered of a run of messages, so that a search can pass over it.
struct Block {
  Nanoseconds start = latest_time;
  Nanoseconds end = 0;
  std::vector<std::uint32_t> channels;  ///< Ascending.

  void note(const Entry& entry) {
    start = std::min(start, entry.time);
    end = std::max(end, entry.time);
    const auto place = std::ranges::lower_bound(channels, entry.channel);
    if (place == channels.end() || *place != entry.channel) channels.insert(place, entry.channel);
  }
};

/// One file of messages. Any thread may list and read them.
class Storage {
 public:
  using Visitor = std::function<void(const Entry&)>;

  virtual ~Storage() = default;
  virtual void list(std::size_t block, const Visitor& visit) const = 0;
  [[nodiscard]] virtual std::string read(std::size_t block, const Entry& entry) const = 0;

  std::map<std::uint32_t, Channel> channels;
  std::vector<Block> blocks;
  std::vector<std::string> warnings;
};

/// Unpacked chunks, by their file and block.
using ChunkCache = Recent<std::pair<const Storage*, std::size_t>, std::string>;

struct StorageRequest {
  InputFile file;  ///< Unpacked, if it was compressed as a whole.
  std::filesystem::path path;
  ChunkCache& cache;  ///< It outlives the storage.
  Progress progress;
};

}  // namespace cloudsieve::formats::ros

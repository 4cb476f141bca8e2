#pragma once

#include <optional>

#include "formats/ros/storage.hpp"

// A ROS 1 bag and an MCAP file are built alike: messages in chunks, each chunk followed by an index of its messages,
// and the channels defined where they first come and again at the end. A Dialect says how one of them spells that.
namespace cloudsieve::formats::ros {

/// A run of a file's bytes, or an unpacked chunk.
class Region {
 public:
  Region(const InputFile& file, std::uint64_t first, std::uint64_t size) : file_(file), first_(first), size_(size) {}
  explicit Region(std::shared_ptr<const std::string> bytes) : size_(bytes->size()), held_(std::move(bytes)) {}

  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// These last until the next call, and throw for bytes past the end.
  std::string_view view(std::uint64_t offset, std::uint64_t count);
  std::string_view view_up_to(std::uint64_t offset, std::uint64_t count);

 private:
  std::optional<InputFile> file_;
  std::uint64_t first_ = 0;
  std::uint64_t size_;
  std::shared_ptr<const std::string> held_;
  std::uint64_t held_from_ = 0;
};

struct Record {
  enum class Kind : std::uint8_t { other, message, chunk, index, channel, schema, footer };

  Kind kind = Kind::other;
  std::uint64_t data = 0;  ///< Where its contents start.
  std::uint64_t size = 0;  ///< Of those.
  std::uint64_t next = 0;  ///< Where the next record starts. Past the region's end, if this one is cut off.

  std::uint32_t channel = 0;
  Nanoseconds time = 0;     ///< Of a message.
  std::string compression;  ///< Of a chunk; empty for none.
  std::uint64_t plain_size = 0;
  std::uint32_t crc = 0;  ///< Of the unpacked contents; 0 for none.
};

struct Definitions {
  std::map<std::uint32_t, Channel> channels;
  std::map<std::uint32_t, std::uint32_t> schema_of_channel;  ///< Where a channel does not name its own type.
  std::map<std::uint32_t, std::string> schema_names;
};

struct Dialect {
  /// Reads no more than the record's header, and throws if that is bad or cut off.
  Record (*record_at)(Region& region, std::uint64_t offset);
  /// Takes in a channel or a schema.
  void (*define)(const Record& record, std::string_view contents, Definitions& definitions);
  std::size_t entry_bytes;  ///< In an index.
  Entry (*entry_at)(const char* bytes);
};

/// `closed_from` is a byte that a file which was closed properly reaches, if it has no footer to say so.
std::unique_ptr<Storage> open_chunked(const StorageRequest& request, const Dialect& dialect, std::uint64_t first_record,
                                      std::optional<std::uint64_t> closed_from = std::nullopt);

}  // namespace cloudsieve::formats::ros

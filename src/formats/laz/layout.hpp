#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// How a LAZ chunk is put together. It starts with its first record as it is. A pointwise chunk (point formats 0 to 3)
// then has one range-coded stream. A layered one (6 to 8) has its number of points, the size of each stream, and a
// stream for each group of fields.
namespace cloudsieve::formats::laz {

/// What a record holds.
struct Format {
  std::uint32_t record_size = 0;
  std::uint32_t extra_bytes = 0;
  bool layered = false;
  bool time = false;
  bool colour = false;
  bool infrared = false;
  bool version_4 = false;  ///< Of the layered items, and otherwise 3.
};

enum class Content : std::uint8_t {
  whole_points,
  returns_and_xy,
  z,
  classification,
  flags,
  intensity,
  scan_angle,
  user_data,
  point_source,
  time,
  colour,
  infrared,
  extra_byte,
};

struct Stream {
  Content content;
  std::uint32_t field_at;  ///< In the record.
  std::uint32_t field_size;
  bool skipped = false;  ///< Not decoded, so that every point gets the first one's value.
};

/// Where a stream's bytes are, and its range coder between two runs of points.
struct Cursor {
  char* bytes = nullptr;
  std::uint64_t size = 0;  ///< The bytes to decode, or the room to encode in, of which the last 4 stay unused.
  std::uint64_t at = 0;    ///< Goes on past `size`, where nothing is read or written.
  std::uint64_t value = 0;
  std::uint32_t range = 0;
  bool damaged = false;  ///< Whether the decoder met what no encoder writes.
  bool needed = false;   ///< Whether the encoder met a point that does not follow from the first.

  /// In decoding.
  [[nodiscard]] bool failed() const { return damaged || at > size; }
};

/// An encoder's bytes start with so many zeros that are no part of the stream.
inline constexpr std::uint32_t encoder_lead = 3;

/// Room to encode any values of a field. No symbol takes 16 bits, so no field grows to four times its size.
constexpr std::size_t most_encoded_bytes(std::size_t field_size, std::size_t points) {
  return 4 * field_size * (points + 4);
}

class Layout {
 public:
  explicit Layout(const Format& format);

  [[nodiscard]] const Format& format() const { return format_; }
  /// In the chunk's order. The others depend on the first, and on nothing else.
  [[nodiscard]] std::span<const Stream> streams() const { return streams_; }

  /// Skips each layer that has none of the record's `wanted` bytes.
  void decode_only(const std::vector<bool>& wanted);

  /// The bytes before a chunk's first stream, which are all that open() and bytes_taken() read.
  [[nodiscard]] std::size_t head_size() const;
  /// Whether the chunk has so many points, as far as its head tells.
  [[nodiscard]] bool may_hold(std::string_view head, std::uint32_t points) const;

  /// Sets a cursor on each stream of a chunk, whose `bytes` the decoder will find at `copy`. False if they do not fit.
  [[nodiscard]] bool open(std::string_view head, std::size_t bytes, char* copy, std::span<Cursor> cursors) const;

  /// The bytes that decoding `points` points took, or nothing if a stream was damaged.
  [[nodiscard]] std::optional<std::size_t> bytes_taken(std::string_view head, std::uint32_t points,
                                                       std::span<const Cursor> cursors) const;

  /// Joins finished streams, whose cursors point into host memory.
  [[nodiscard]] std::string assemble(std::string_view first_record, std::uint32_t points,
                                     std::span<const Cursor> cursors) const;

 private:
  Format format_;
  std::vector<Stream> streams_;
};

}  // namespace cloudsieve::formats::laz

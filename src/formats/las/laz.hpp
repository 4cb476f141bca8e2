#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "formats/las/header.hpp"
#include "formats/laz/layout.hpp"
#include "formats/records.hpp"

// One chunk of LAZ at a time, by formats/laz or else by LASzip. Any number of threads may call these.
namespace cloudsieve::formats::las {

/// What the LASzip VLR says, checked against the header's point format.
class Compression {
 public:
  explicit Compression(const Header& header);

  /// False in the oldest files, whose points are one stream.
  [[nodiscard]] bool chunked() const;
  /// Whether even a chunk's first points need all of its bytes.
  [[nodiscard]] bool layered() const { return layers_ != 0; }
  /// Points in each chunk but the last, or 0 where the chunk table says.
  [[nodiscard]] std::uint32_t chunk_points() const;
  /// The number of points that a chunk of format 6 to 10 says it has.
  [[nodiscard]] std::optional<std::uint32_t> stated_points(std::string_view chunk) const;

  /// Nothing where the chunks are left to LASzip.
  [[nodiscard]] const std::optional<laz::Layout>& layout() const { return layout_; }

  /// Lets decode() skip the layers that hold none of these fields.
  void decode_only(const RecordLayout& fields);

  /// Decodes `count` points from the start of `chunk`, and hands over their records a run at a time. Returns the bytes
  /// that they took, or nothing if they are damaged or ran past the end.
  std::optional<std::size_t> decode(std::string_view chunk, std::uint32_t count,
                                    const std::function<void(const char* records, std::size_t count)>& take) const;

  /// For a header whose VLR is compression_vlr's.
  [[nodiscard]] std::string encode(std::string_view records) const;

 private:
  std::string vlr_;
  int point_format_;
  std::size_t record_size_;
  std::size_t layers_ = 0;  ///< Formats 6 to 10 store each group of fields apart.
  std::optional<laz::Layout> layout_;
};

/// The points in each chunk that we write, which is the usual number.
inline constexpr std::size_t written_chunk_points = 50'000;

/// The LASzip VLR for the chunks that we write. With 0 they vary.
Vlr compression_vlr(const Header& header, std::uint32_t chunk_points = written_chunk_points);

}  // namespace cloudsieve::formats::las

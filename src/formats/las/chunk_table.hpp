#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// A LAZ file ends with a table of its chunks, which are what lets it be read and written on all cores.
namespace cloudsieve::formats::las {

struct ChunkSize {
  std::uint32_t points = 0;  ///< Stored only where chunks vary in their number of points.
  std::uint32_t bytes = 0;
};

std::string encode_chunk_table(std::span<const ChunkSize> chunks, bool with_points);

/// Nothing if the table is damaged, or lists more than `most` chunks.
std::optional<std::vector<ChunkSize>> decode_chunk_table(std::string_view table, bool with_points, std::uint64_t most);

}  // namespace cloudsieve::formats::las

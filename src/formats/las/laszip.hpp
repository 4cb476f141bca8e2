#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "formats/las/header.hpp"

// One chunk at a time through the LASzip library, for what formats/laz lacks: waveforms, and items of version 1.
namespace cloudsieve::formats::las {

/// Places in the LASzip VLR. Its items, of three 16-bit numbers each, are the parts of a record.
inline constexpr std::size_t compressor_at = 0, coder_at = 2, chunk_points_at = 12, item_count_at = 32, items_at = 34;

enum class Compressor : std::uint16_t { pointwise = 1, pointwise_chunked = 2, layered_chunked = 3 };

/// The data of the VLR for the chunks that laszip_encode makes.
std::string laszip_vlr(int point_format, std::size_t record_size);

/// As Compression::decode. `layers` is how many the VLR's items have.
std::optional<std::size_t> laszip_decode(const std::string& vlr, int point_format, std::size_t record_size,
                                         std::size_t layers, std::string_view chunk, std::uint32_t count,
                                         const std::function<void(const char* records, std::size_t count)>& take);

std::string laszip_encode(int point_format, std::size_t record_size, std::string_view records);

}  // namespace cloudsieve::formats::las

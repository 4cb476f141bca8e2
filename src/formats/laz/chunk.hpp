#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "formats/laz/layout.hpp"

// One chunk on the calling thread.
namespace cloudsieve::formats::laz {

/// Decodes `points` points from the start of `chunk`, and hands over their records a run at a time. Returns the bytes
/// that they took, or nothing if the chunk is damaged or ends first.
std::optional<std::size_t> decode_chunk(const Layout& layout, std::string_view chunk, std::uint32_t points,
                                        const std::function<void(const char* records, std::size_t count)>& take);

/// There must be at least one record.
std::string encode_chunk(const Layout& layout, std::string_view records);

}  // namespace cloudsieve::formats::laz

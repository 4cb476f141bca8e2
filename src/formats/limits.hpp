#pragma once

#include <cstddef>

// What a file may hold, besides max_points. docs/formats.md lists these.
namespace cloudsieve::formats {

inline constexpr std::size_t max_fields = 4096;
inline constexpr std::size_t max_line_bytes = std::size_t{1} << 20;
inline constexpr std::size_t max_text_header_bytes = std::size_t{1} << 20;  ///< PLY, PCD, NPY and title rows.
inline constexpr std::size_t max_metadata_bytes = std::size_t{256} << 20;   ///< LAS's VLRs and E57's XML.
inline constexpr std::size_t max_record_bytes = std::size_t{1} << 20;
inline constexpr std::size_t max_nesting = 64;  ///< Of E57's XML and NPY's header.
/// A gzip file may unpack to so many times its size, or to the allowance if that is more. Clouds pack about 3 to 1.
inline constexpr std::size_t max_gzip_ratio = 200;
inline constexpr std::size_t gzip_allowance_bytes = std::size_t{256} << 20;

}  // namespace cloudsieve::formats

#pragma once

#include <cstddef>

// What a recording may hold. docs/recordings.md lists these.
namespace cloudsieve::formats::ros {

inline constexpr std::size_t max_unpacked_bytes = std::size_t{1} << 30;     ///< Of a chunk, and of a message.
inline constexpr std::size_t max_definition_bytes = std::size_t{16} << 20;  ///< A record's header, a schema, a channel.
inline constexpr std::size_t max_channels = 65'536;                         ///< In one file.
inline constexpr std::size_t max_frames = 10'000'000;                       ///< Of all topics.
inline constexpr std::size_t max_name_bytes = 4096;                         ///< Of a topic, a type, a field or a frame.
inline constexpr std::size_t max_transform_chain = 256;
inline constexpr std::size_t max_transforms = 1'000'000;  ///< Logged in one second; and static ones in all.
/// A file may unpack to so many times its size. SQLite's empty space and blank images pack far better than clouds.
inline constexpr std::size_t max_zstd_ratio = 1000;

}  // namespace cloudsieve::formats::ros

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/progress.hpp"
#include "formats/input_file.hpp"

namespace cloudsieve::formats::ros {

inline constexpr std::string_view zstd_signature = "\x28\xB5\x2F\xFD";

struct Unpacked {
  std::string bytes;
  bool is_whole = false;  ///< Otherwise the packed bytes were cut off, and these are as many as they give.
};

/// `method` is "zstd", "lz4" or "bz2". Throws for any other, for corrupt data, and for more than `most` bytes.
Unpacked decompress(std::string_view method, std::string_view packed, std::uint64_t most);

/// The contents of a zstd file, in a temporary file. An end that is missing is left for their reader to find, since
/// rosbag2 never writes one for a file whose size is a multiple of its buffer's.
InputFile unzstd(const InputFile& file, const Progress& progress);

}  // namespace cloudsieve::formats::ros

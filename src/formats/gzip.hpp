#pragma once

#include "core/progress.hpp"
#include "formats/input_file.hpp"

namespace cloudsieve::formats {

inline constexpr std::string_view gzip_signature = "\x1F\x8B\x08";

/// The contents of every member, in a temporary file, so that any format's reader can seek in them.
InputFile gunzip(const InputFile& file, const Progress& progress);

}  // namespace cloudsieve::formats

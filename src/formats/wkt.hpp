#pragma once

#include <string>
#include <string_view>

#include "formats/reader.hpp"

namespace cloudsieve::formats {

/// Reads the name, code and kind out of well-known text, version 1 or 2. Any other text is taken for a name.
CoordinateSystem from_wkt(std::string_view wkt);

/// `text` with a space for each control character.
std::string printable(std::string_view text);

}  // namespace cloudsieve::formats

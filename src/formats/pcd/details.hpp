#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "core/field.hpp"

namespace cloudsieve::formats::pcd {

/// Four bytes in one field: blue, green, red, and a last that is the alpha in "rgba" and means nothing in "rgb".
struct PackedColour {
  std::string name = "rgb";
  ScalarType type = ScalarType::float32;
  /// The last byte, where every point has the same and it is no alpha. Otherwise it is the column "alpha".
  std::optional<std::uint8_t> last_byte = 0;
};

/// Origin::details.
struct Details {
  std::uint64_t width = 0;
  std::uint64_t height = 1;
  std::string viewpoint = "0 0 0 1 0 0 0";
  std::map<std::string, std::size_t> arrays;  ///< The COUNT of each field that has more than one value.
  std::optional<PackedColour> colour;
};

}  // namespace cloudsieve::formats::pcd

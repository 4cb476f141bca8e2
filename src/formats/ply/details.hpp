#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace cloudsieve::formats::ply {

/// By ScalarType. The format has no 64-bit integers.
inline constexpr std::array<std::string_view, 10> type_names{"char", "uchar", "short", "ushort", "int",
                                                             "uint", "",      "",      "float",  "double"};

/// Origin::details.
struct Details {
  std::vector<std::string> comments;  ///< Whole "comment" and "obj_info" lines.
};

}  // namespace cloudsieve::formats::ply

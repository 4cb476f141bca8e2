#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/field.hpp"

// NumPy's array file, after the documentation of numpy.lib.format.
namespace cloudsieve::formats::npy {

inline constexpr std::string_view magic = "\x93NUMPY";

/// Origin::details.
struct Details {
  bool plain = false;  ///< An array of numbers, not of records.
};

/// "u2", "f4" and so on.
inline std::string type_code(ScalarType type) {
  return {is_float(type) ? 'f' : is_signed_integer(type) ? 'i' : 'u', static_cast<char>('0' + size_of(type))};
}

}  // namespace cloudsieve::formats::npy

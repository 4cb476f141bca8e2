#pragma once

#include <bit>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>

namespace cloudsieve::formats {

static_assert(std::endian::native == std::endian::little);

/// The little-endian number at `bytes`, which need not be aligned.
template <class T>
T load(const void* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class T>
void store(void* bytes, T value) {
  std::memcpy(bytes, &value, sizeof value);
}

template <class T>
void append(std::string& bytes, T value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

/// The text of a fixed-width field that is padded with NUL.
inline std::string_view padded_text(std::string_view field) { return field.substr(0, field.find('\0')); }

inline void store_padded(char* field, std::size_t width, std::string_view text) {
  std::memset(field, 0, width);
  text.copy(field, width);
}

}  // namespace cloudsieve::formats

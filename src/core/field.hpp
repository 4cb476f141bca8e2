#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace cloudsieve {

enum class ScalarType : std::uint8_t { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };

/// Calls `function` with a zero of the C++ type that `type` names.
template <class Function>
constexpr decltype(auto) visit_type(ScalarType type, Function&& function) {
  switch (type) {
    case ScalarType::int8: return function(std::int8_t{});
    case ScalarType::uint8: return function(std::uint8_t{});
    case ScalarType::int16: return function(std::int16_t{});
    case ScalarType::uint16: return function(std::uint16_t{});
    case ScalarType::int32: return function(std::int32_t{});
    case ScalarType::uint32: return function(std::uint32_t{});
    case ScalarType::int64: return function(std::int64_t{});
    case ScalarType::uint64: return function(std::uint64_t{});
    case ScalarType::float32: return function(float{});
    default: return function(double{});
  }
}

constexpr bool is_float(ScalarType type) { return type >= ScalarType::float32; }
constexpr bool is_signed_integer(ScalarType type) { return !is_float(type) && static_cast<int>(type) % 2 == 0; }
constexpr std::size_t size_of(ScalarType type) {
  if (is_float(type)) return type == ScalarType::float32 ? 4 : 8;
  return std::size_t{1} << (static_cast<unsigned>(type) / 2);
}

/// "uint16", "float32" and so on.
std::string_view name_of(ScalarType type);

/// How the stored numbers of a column become values: stored * scale + offset.
/// The scale is finite and positive, and only integers are scaled.
struct Encoding {
  ScalarType type = ScalarType::float32;
  double scale = 1;
  double offset = 0;

  [[nodiscard]] constexpr bool is_scaled() const { return scale != 1 || offset != 0; }
  bool operator==(const Encoding&) const = default;
};

struct Field {
  std::string name;
  Encoding encoding;
  bool is_category = false;  ///< Its values name things, and are coloured apart rather than along a colour map.
  bool on_request = false;   ///< It is there to filter and colour by, and is written only if the user asks for it.

  bool operator==(const Field&) const = default;
};

/// Matches without regard to case; an exact match wins.
std::optional<std::size_t> find_field(std::span<const Field> fields, std::string_view name);

/// As find_field, but a miss throws an Error that names `source` and the nearest field.
std::size_t require_field(std::span<const Field> fields, std::string_view name, std::string_view source);

}  // namespace cloudsieve

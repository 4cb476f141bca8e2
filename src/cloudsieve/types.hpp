#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>

struct CUstream_st;  // NOLINT(readability-identifier-naming): CUDA's name

namespace cloudsieve::v1 {

/// Such as "0.1.0".
const char* version();

/// Bad input or a failure. The message names the cause and the way out.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A call that is wrong whatever the data: a malformed step, a bad pointer or size, the wrong thread.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// Where a cloud computes. `automatic` takes the GPU if there is one; `cuda_copy` draws without interop.
enum class Backend : std::uint8_t { automatic, cuda, cuda_copy, cpu };

/// What a pointer points into.
enum class Memory : std::uint8_t { host, cuda };

/// A cudaStream_t. Null is the legacy default stream. A cloud on the CPU ignores it.
using Stream = CUstream_st*;

enum class Type : std::uint8_t { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };

template <class T>
constexpr Type type_of() {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "a field holds integers, floats or doubles");
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Type::float32 : Type::float64;
  constexpr int signed_type = sizeof(T) == 8 ? 6 : sizeof(T) / 2 * 2;
  return static_cast<Type>(signed_type + (std::is_signed_v<T> ? 0 : 1));
}

struct Field {
  std::string name;
  Type type = Type::float32;
};

/// An axis-aligned box, faces included.
struct Bounds {
  std::array<double, 3> min{};
  std::array<double, 3> max{};
};

struct Extremes {
  double min = 0;
  double max = 0;
};

namespace detail {
struct Access;
class Block;
class State;
}  // namespace detail

}  // namespace cloudsieve::v1

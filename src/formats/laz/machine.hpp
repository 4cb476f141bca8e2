#pragma once

// All that differs between the codec's two compilations. A stream is coded by one core, or by one warp.
//
// Every lane of a warp runs the same coder on the same numbers, and so takes every branch with the others. Lanes differ
// only in the functions here and in revising a model, which end with the warp together again.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <type_traits>

#ifdef __CUDACC__
#define LAZ_MACHINE on_warp
#define LAZ_INLINE __device__ __forceinline__
#define LAZ_COLD inline __device__ __noinline__
#define LAZ_ONE_COPY LAZ_COLD
#define LAZ_TABLE static __constant__ const
#define LAZ_KEEP_LOOP _Pragma("unroll 1")
#else
#define LAZ_MACHINE on_core
#define LAZ_INLINE inline __attribute__((always_inline))
#define LAZ_COLD inline __attribute__((noinline))
#define LAZ_ONE_COPY LAZ_INLINE
#define LAZ_TABLE inline constexpr
#define LAZ_KEEP_LOOP
#endif

namespace cloudsieve::formats::laz::inline LAZ_MACHINE {

/// The unsigned type that holds a field of so many bytes.
template <unsigned bytes>
using Word = std::conditional_t<(bytes > 4), std::uint64_t, std::uint32_t>;

#ifdef __CUDACC__

inline constexpr std::uint32_t lanes = 32;
inline constexpr std::uint32_t all_lanes = ~0U;
using Offset = std::uint32_t;     ///< In a stream.
using ModelWord = std::uint32_t;  ///< Narrow, because a warp's models are listed in shared memory.

/// A block is one warp.
LAZ_INLINE std::uint32_t lane() { return threadIdx.x; }
LAZ_INLINE void join_lanes() { __syncwarp(); }
LAZ_INLINE std::uint32_t lanes_where(bool condition) { return __popc(__ballot_sync(all_lanes, condition)); }
/// The lane's number is taken modulo `lanes`. Of a value that all lanes have, it tells the compiler so, which then
/// neither prepares for them to part nor works the value out again at each use.
template <class T>
LAZ_INLINE T of_lane(T value, std::uint32_t lane) {
  return __shfl_sync(all_lanes, value, lane);
}

/// Tells the compiler where a pointer leads, and so that all lanes read the same there.
LAZ_INLINE char* in_device_memory(char* pointer) {
  __builtin_assume(__isGlobal(pointer));
  return pointer;
}

/// The sum over this lane and those before it.
LAZ_INLINE std::uint32_t sum_to_lane(std::uint32_t value) {
  for (std::uint32_t step = 1; step < lanes; step *= 2) {
    const std::uint32_t before = __shfl_up_sync(all_lanes, value, step);
    value += lane() >= step ? before : 0;
  }
  return value;
}

/// Into a stream's predictions, which a warp keeps in shared memory. It says so across a call that is not inlined.
template <class T>
struct StatePointer {
  std::uint32_t address;

  LAZ_INLINE T* operator->() const { return static_cast<T*>(__cvta_shared_to_generic(address)); }
  LAZ_INLINE T& operator*() const { return *operator->(); }
};

template <class T>
LAZ_INLINE StatePointer<T> in_state(T* part) {
  return {static_cast<std::uint32_t>(__cvta_generic_to_shared(part))};
}

LAZ_INLINE std::uint32_t bit_width(std::uint32_t value) { return 32 - __clz(static_cast<int>(value)); }

/// Reads the aligned words around the field, so 8 bytes after the last record must be readable.
template <unsigned bytes>
LAZ_INLINE Word<bytes> read(const char* field) {
  if constexpr (bytes > 4) {
    return read<4>(field) | std::uint64_t{read<bytes - 4>(field + 4)} << 32;
  } else if constexpr (bytes == 4) {
    const std::uint32_t skew = reinterpret_cast<std::uintptr_t>(field) % 4;
    const auto* words = reinterpret_cast<const std::uint32_t*>(field - skew);
    return __funnelshift_r(words[0], words[1], 8 * skew);
  } else {
    const auto* start = reinterpret_cast<const std::uint8_t*>(field);
    return bytes == 1 ? start[0] : start[0] | start[1] << 8;
  }
}

/// A byte from each lane, since records are not aligned.
template <unsigned bytes>
LAZ_INLINE void write(char* field, Word<bytes> value) {
  const std::uint32_t byte = std::min(lane(), bytes - 1);
  field[byte] = static_cast<char>(value >> 8 * byte);
}

/// For lanes that each have a record of their own.
template <unsigned bytes>
LAZ_INLINE void write_alone(char* field, Word<bytes> value) {
  for (unsigned byte = 0; byte < bytes; ++byte) field[byte] = static_cast<char>(value >> 8 * byte);
}

/// The layers of a chunk share a counter. Returns its new value.
LAZ_INLINE std::uint32_t claim(std::uint32_t* counter, std::uint32_t amount) {
  std::uint32_t before = 0;
  if (lane() == lanes - 1) before = atomicAdd(counter, amount);
  return of_lane(before, lanes - 1) + amount;
}

/// Ends the warp. The host sees the full pool, and leaves the chunk to a core.
LAZ_INLINE void give_up() { asm volatile("exit;"); }

#else

inline constexpr std::uint32_t lanes = 1;
using Offset = std::uint64_t;
using ModelWord = std::uint64_t;

LAZ_INLINE std::uint32_t lane() { return 0; }
LAZ_INLINE void join_lanes() {}
LAZ_INLINE std::uint32_t lanes_where(bool condition) { return condition ? 1 : 0; }
template <class T>
LAZ_INLINE T of_lane(T value, std::uint32_t /*lane*/) {
  return value;
}
LAZ_INLINE char* in_device_memory(char* pointer) { return pointer; }
template <class T>
using StatePointer = T*;
template <class T>
LAZ_INLINE T* in_state(T* part) {
  return part;
}

LAZ_INLINE std::uint32_t sum_to_lane(std::uint32_t value) { return value; }
LAZ_INLINE std::uint32_t bit_width(std::uint32_t value) { return std::bit_width(2 * std::uint64_t{value} + 1) - 1; }

template <unsigned bytes>
LAZ_INLINE Word<bytes> read(const char* field) {
  if constexpr (bytes == 6) return read<4>(field) | std::uint64_t{read<2>(field + 4)} << 32;
  Word<bytes> value = 0;
  std::memcpy(&value, field, bytes);
  return value;
}

template <unsigned bytes>
LAZ_INLINE void write(char* field, Word<bytes> value) {
  std::memcpy(field, &value, bytes);
}

template <unsigned bytes>
LAZ_INLINE void write_alone(char* field, Word<bytes> value) {
  write<bytes>(field, value);
}

LAZ_INLINE std::uint32_t claim(std::uint32_t* counter, std::uint32_t amount) { return *counter += amount; }

/// A core's pool has room for every model.
LAZ_INLINE void give_up() { std::abort(); }

#endif

inline constexpr bool is_warp = lanes > 1;

}  // namespace cloudsieve::formats::laz::inline LAZ_MACHINE

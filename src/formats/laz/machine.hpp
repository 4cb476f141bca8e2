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

#define LAZ_MACHINE on_core
#define LAZ_INLINE inline __attribute__((always_inline))
#define LAZ_COLD inline __attribute__((noinline))
#define LAZ_TABLE inline constexpr
#define LAZ_KEEP_LOOP

namespace cloudsieve::formats::laz::inline LAZ_MACHINE {

/// The unsigned type that holds a field of so many bytes.
template <unsigned bytes>
using Word = std::conditional_t<(bytes > 4), std::uint64_t, std::uint32_t>;


inline constexpr std::uint32_t lanes = 1;
using Offset = std::uint64_t;
using ModelWord = std::uint32_t;

LAZ_INLINE std::uint32_t lane() { return 0; }
LAZ_INLINE void join_lanes() {}
LAZ_INLINE std::uint32_t lanes_where(bool condition) { return condition ? 1 : 0; }
LAZ_INLINE std::uint32_t of_last_lane(std::uint32_t value) { return value; }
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

LAZ_INLINE void count_up(std::uint16_t* counts, std::uint32_t back) { ++*(counts - 1 - back); }
LAZ_INLINE std::uint32_t counted(const std::uint16_t& count) { return count; }
LAZ_INLINE std::uint32_t claim(std::uint32_t* counter, std::uint32_t amount) { return *counter += amount; }

/// A core's pool has room for every model.
LAZ_INLINE void give_up() { std::abort(); }


inline constexpr bool is_warp = lanes > 1;

}  // namespace cloudsieve::formats::laz::inline LAZ_MACHINE

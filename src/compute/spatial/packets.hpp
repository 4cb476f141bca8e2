#pragma once

// Points that lie side by side in the tree have much the same neighbours, so they walk it together, as a packet: the
// threads of a warp on the GPU, and the lanes of a vector on the CPU. Only the algorithms' source files include this.

#include "compute/spatial/tree.hpp"

#if defined(__x86_64__) && !defined(__CUDACC__)
#include <xmmintrin.h>
#endif

namespace cloudsieve::inline SYSTEM_NAMESPACE {

#ifdef __CUDACC__

#define UNROLL_FULLY _Pragma("unroll")

inline constexpr std::uint32_t thread_lanes = 1;
inline constexpr std::uint32_t packet_points = 32;

/// A value for each of a thread's points.
template <class T>
using Lanes = T;

template <class T>
DEVICE T& lane_of(T& values, std::uint32_t /*lane*/) {
  return values;
}
DEVICE inline bool any_lane(bool holds) { return holds; }
DEVICE inline bool any_in_packet(bool holds) { return __any_sync(~0U, holds) != 0; }
DEVICE inline int count_in_packet(bool holds) { return __popc(__ballot_sync(~0U, holds)); }
template <class T>
DEVICE float as_floats(T value) {
  return static_cast<float>(value);
}
HOST_DEVICE inline float least(float a, float b) { return fminf(a, b); }
HOST_DEVICE inline float greatest(float a, float b) { return fmaxf(a, b); }
HOST_DEVICE inline float square_and_add(float a, float sum) { return fmaf(a, a, sum); }

inline constexpr std::uint32_t packet_threads = 128;

/// Thrust does not promise whole warps.
template <class Function>
__global__ void __launch_bounds__(packet_threads) packet_kernel(std::uint32_t count, Function function) {
  const std::uint32_t i = blockIdx.x * packet_threads + threadIdx.x;
  if (__any_sync(~0U, i < count)) function(i);
}

/// Calls `function(i)` with the first of each thread's points. The last packet may run past `count`.
template <class Function>
void for_each_packet(Device& device, std::uint32_t count, Function function) {
  packet_kernel<<<(count + packet_threads - 1) / packet_threads, packet_threads, 0,
                  static_cast<cudaStream_t>(device.stream())>>>(count, function);
  check_cuda(cudaGetLastError(), "start a search");
}

#else

#define UNROLL_FULLY _Pragma("GCC unroll 64")

#ifdef __x86_64__
inline constexpr std::uint32_t thread_lanes = 8;
#else
inline constexpr std::uint32_t thread_lanes = 4;
#endif
inline constexpr std::uint32_t packet_points = thread_lanes;

template <class T>
struct VectorOf {
  using Type [[gnu::vector_size(thread_lanes * sizeof(T))]] = T;
};
template <class T>
using Lanes = typename VectorOf<T>::Type;

template <class Vector>
auto& lane_of(Vector& values, std::uint32_t lane) {
  using T = std::remove_reference_t<decltype(values[0])>;
  return reinterpret_cast<T*>(&values)[lane];
}
inline bool any_lane(Lanes<std::int32_t> holds) {
#ifdef __x86_64__
  const auto halves =
      __builtin_shufflevector(holds, holds, 0, 1, 2, 3) | __builtin_shufflevector(holds, holds, 4, 5, 6, 7);
  return _mm_movemask_ps(std::bit_cast<__m128>(halves)) != 0;
#else
  return (holds[0] | holds[1] | holds[2] | holds[3]) != 0;
#endif
}
inline bool any_in_packet(Lanes<std::int32_t> holds) { return any_lane(holds); }
inline int count_in_packet(Lanes<std::int32_t> holds) {
#ifdef __x86_64__
  const auto halves =
      __builtin_shufflevector(holds, holds, 0, 1, 2, 3) + __builtin_shufflevector(holds, holds, 4, 5, 6, 7);
#else
  const auto halves = holds;
#endif
  return -(halves[0] + halves[1] + halves[2] + halves[3]);
}
template <class Vector>
Lanes<float> as_floats(Vector values) {
  return __builtin_convertvector(values, Lanes<float>);
}
template <class Real>
Real least(Real a, Real b) {
  return a < b ? a : b;
}
template <class Real>
Real greatest(Real a, Real b) {
  return a > b ? a : b;
}
template <class Real>
Real square_and_add(Real a, Real sum) {
  return a * a + sum;
}

#ifdef __x86_64__
/// All that `function` calls is compiled into this, for vectors that hold a whole packet.
template <class Function>
[[gnu::target("avx2"), gnu::flatten]] void call_with_avx2(const Function& function, std::uint32_t i) {
  function(i);
}
#endif

template <class Function>
void for_each_packet(Device& device, std::uint32_t count, Function function) {
  for_each_unevenly(device, (count + thread_lanes - 1) / thread_lanes, [&](std::uint32_t packet) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) return call_with_avx2(function, packet * thread_lanes);
#endif
    function(packet * thread_lanes);
  });
}

#endif

/// The same value in every lane.
template <class Real>
HOST_DEVICE Real splat(float value) {
  return value - Real{};
}

/// Measures rough squared distances, in floats, from one point or from a thread's lanes of them. Coordinates are
/// subtracted before they are rounded, so the error is relative: see Points::margin. A box is never farther than a
/// point inside it.
template <class T, class Coordinate = T, class Real = float, std::size_t Axes = 3>
struct Probe {
  /// Part of every distance, so that those which would underflow are all close calls.
  static constexpr float floor = 1e-30F;

  std::array<Coordinate, 3> from;
  std::array<float, 3> scale;

  [[nodiscard]] HOST_DEVICE Real to(const Stored<T>& point) const {
    return length([&](std::size_t axis) { return offset(point[axis], axis); });
  }
  [[nodiscard]] HOST_DEVICE Real to(const Box<T>& box) const {
    return length([&](std::size_t axis) {
      return greatest(greatest(offset(box.min[axis], axis), -offset(box.max[axis], axis)), Real{});
    });
  }
  [[nodiscard]] HOST_DEVICE Real to_far_corner(const Box<T>& box) const {
    return length(
        [&](std::size_t axis) { return greatest(-offset(box.min[axis], axis), offset(box.max[axis], axis)); });
  }

 private:
  [[nodiscard]] HOST_DEVICE Real offset(T stored, std::size_t axis) const {
#ifndef __CUDACC__
    if constexpr (!std::is_same_v<Real, float>)
      return __builtin_convertvector(stored - from[axis], Real);
    else
#endif
      return static_cast<float>(stored - from[axis]);
  }

  template <class Along>
  [[nodiscard]] HOST_DEVICE Real length(Along along) const {
    Real sum = splat<Real>(floor);
    UNROLL
    for (std::size_t axis = 0; axis < Axes; ++axis)
      sum = square_and_add(std::is_integral_v<T> ? along(axis) * scale[axis] : along(axis), sum);
    return sum;
  }
};

template <class T>
using PacketProbe = Probe<T, Lanes<T>, Lanes<float>>;

/// From the thread's points, from `first` on. Past the end, the last stands in.
template <class T>
DEVICE PacketProbe<T> probe_packet(const Tree<T>& tree, std::uint32_t first) {
  PacketProbe<T> probe;
  probe.scale = tree.scale;
  for (std::uint32_t lane = 0; lane < thread_lanes; ++lane) {
    for (std::size_t axis = 0; axis < 3; ++axis)
      lane_of(probe.from[axis], lane) = tree[std::min(first + lane, tree.points.count - 1)][axis];
  }
  return probe;
}

/// Yields the wanted leaves, from a point's own outwards.
template <class T>
class OutwardWalk {
 public:
  using Stack = std::array<std::uint32_t, max_tree_depth>;

  /// The stack is apart, so that the rest can stay in registers.
  DEVICE OutwardWalk(const Node<T>* nodes, std::uint32_t point, Stack& waiting) : nodes_(nodes), waiting_(waiting) {
    std::uint32_t at = 0;
    while (!nodes[at].is_leaf()) {
      const std::uint32_t left = nodes[at].first;
      const bool goes_right = point >= nodes[left].size;
      if (goes_right) point -= nodes[left].size;
      waiting_[depth_++] = goes_right ? left : left + 1;
      at = goes_right ? left + 1 : left;
    }
    waiting_[depth_++] = at;
  }

  /// `is_wanted(node)` must be the same for the whole packet. Returns false when there is no more.
  template <class IsWanted>
  DEVICE bool next(IsWanted is_wanted, Node<T>& leaf) {
    while (depth_ > 0) {
      for (leaf = nodes_[waiting_[--depth_]]; is_wanted(leaf); leaf = nodes_[leaf.first]) {
        if (leaf.is_leaf()) return true;
        waiting_[depth_++] = leaf.first + 1;
      }
    }
    return false;
  }

 private:
  const Node<T>* nodes_;
  Stack& waiting_;
  std::uint32_t depth_ = 0;
};

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE

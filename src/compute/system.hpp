#pragma once

// All that differs between the two compilations of an algorithm: the Thrust policy, a few intrinsics, and how the
// lanes of a cloud are dealt to threads. Only the algorithms' source files include this.

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>

#include <array>
#include <atomic>
#include <numeric>
#include <vector>

#include "compute/algorithms.hpp"
#include "compute/binning.hpp"
#include "compute/views.hpp"
#include "core/parallel.hpp"

#ifdef __CUDACC__
#include <thrust/system/cuda/execution_policy.h>

#include "memory/cuda_check.hpp"
#define SYSTEM_NAMESPACE on_cuda
#define UNROLL _Pragma("unroll")
#define KEEP_LOOP _Pragma("unroll 1")
#define DEVICE __device__
#define OUT_OF_LINE __noinline__
#else
#include <omp.h>
#include <thrust/system/omp/execution_policy.h>
#define SYSTEM_NAMESPACE on_cpu
#define UNROLL _Pragma("GCC unroll 8")
#define KEEP_LOOP _Pragma("GCC unroll 1")
#define DEVICE
#define OUT_OF_LINE inline
#endif

namespace cloudsieve::inline SYSTEM_NAMESPACE {

/// A thread's share of a block: eight groups, so that its mask bits fill one 64-bit word.
struct Lane {
  static constexpr std::uint32_t groups = 8;
  static constexpr std::uint32_t per_block = block_groups / groups;

  std::uint32_t block;
  std::uint32_t index;

  /// Where the lane's `step`-th group lies in the block. A warp reads side by side, and a core reads straight on.
  [[nodiscard]] constexpr std::uint32_t group(std::uint32_t step) const {
#ifdef __CUDACC__
    return step * per_block + index;
#else
    return index * groups + step;
#endif
  }
  [[nodiscard]] constexpr std::uint32_t first_point(std::uint32_t step) const {
    return block * block_points + group(step) * group_points;
  }
};

template <class T>
struct alignas(std::min<std::size_t>(16, group_points * sizeof(T))) Group : std::array<T, group_points> {};

/// Gives Thrust its temporary storage from the arena.
struct ArenaAllocator {
  using value_type = char;
  Arena* arena;

  [[nodiscard]] char* allocate(std::ptrdiff_t bytes) const { return reinterpret_cast<char*>(arena->take(bytes)); }
  void deallocate(char* memory, std::size_t /*bytes*/) const { arena->give_back(memory); }
};

#ifdef __CUDACC__
inline constexpr System this_system = System::cuda;

inline auto policy(Device& device, std::uint64_t /*items*/ = UINT64_MAX) {
  return thrust::cuda::par_nosync(ArenaAllocator{&device.arena()}).on(static_cast<cudaStream_t>(device.stream()));
}
#else
inline constexpr System this_system = System::cpu;

/// OpenMP's threads spin for one another, which beside a busy process costs milliseconds a call, so only a sort or a
/// scan of many `items` gets more than one. Its own count would follow OMP_NUM_THREADS, which Dask sets to 1.
inline auto policy(Device& /*device*/, std::uint64_t items = UINT64_MAX) {
  omp_set_num_threads(static_cast<int>(std::clamp<std::uint64_t>(items >> 17, 1, core_count())));
  return thrust::omp::par;
}
#endif

HOST_DEVICE inline int count_ones(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return std::popcount(bits);
#endif
}

/// The place of the lowest set bit, of which there must be one.
HOST_DEVICE inline int lowest_one(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(bits)) - 1;
#else
  return std::countr_zero(bits);
#endif
}

HOST_DEVICE inline int highest_one(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return 63 - __clzll(static_cast<long long>(bits));
#else
  return 63 - std::countl_zero(bits);
#endif
}

/// Reads memory that the running pass does not write, in vector loads.
template <class T>
HOST_DEVICE Group<T> load(const Group<T>* group) {
#ifdef __CUDA_ARCH__
  using Vector = std::conditional_t<sizeof(T) == 1, uint2, uint4>;
  Vector vectors[sizeof(Group<T>) / sizeof(Vector)];
  UNROLL
  for (std::size_t i = 0; i < sizeof(Group<T>) / sizeof(Vector); ++i) {
    vectors[i] = __ldg(reinterpret_cast<const Vector*>(group) + i);
  }
  Group<T> loaded;
  memcpy(&loaded, vectors, sizeof loaded);
  return loaded;
#else
  return *group;
#endif
}

/// An atomic minimum. Most candidates lose, and a plain load finds that out far more cheaply.
HOST_DEVICE inline void lower_to(std::uint64_t* target, std::uint64_t value) {
#ifdef __CUDA_ARCH__
  __builtin_assume(__isGlobal(target));
  if (value < *target) atomicMin(reinterpret_cast<unsigned long long*>(target), value);
#else
  const std::atomic_ref shared(*target);
  std::uint64_t seen = shared.load(std::memory_order_relaxed);
  while (value < seen && !shared.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
#endif
}

/// An atomic or.
HOST_DEVICE inline void set_bits(std::uint32_t* target, std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  atomicOr(target, bits);
#else
  std::atomic_ref(*target).fetch_or(bits, std::memory_order_relaxed);
#endif
}

/// An atomic sum. Returns the old value.
template <class T>
HOST_DEVICE T add_to(T* target, T amount) {
#ifdef __CUDA_ARCH__
  using Word = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
  return atomicAdd(reinterpret_cast<Word*>(target), amount);
#else
  return std::atomic_ref(*target).fetch_add(amount, std::memory_order_relaxed);
#endif
}

/// An atomic compare and swap. Returns the old value.
HOST_DEVICE inline std::uint32_t replace_if(std::uint32_t* target, std::uint32_t expected, std::uint32_t value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(target, expected, value);
#else
  // Most attempts fail, and a plain load finds that out without locking.
  const std::atomic_ref shared(*target);
  if (const std::uint32_t seen = shared.load(std::memory_order_relaxed); seen != expected) return seen;
  shared.compare_exchange_strong(expected, value, std::memory_order_relaxed);
  return expected;
#endif
}

inline const thrust::counting_iterator<std::uint32_t> indices(0);

#ifdef __CUDACC__

template <class Function>
void for_each_index(Device& device, std::uint64_t count, Function function) {
  thrust::for_each_n(policy(device), indices, static_cast<std::int64_t>(count), function);
}

template <class T, class Function, class Join>
void reduce_indices(Device& device, std::uint64_t count, Function function, T start, Join join, T* result) {
  const auto values = thrust::make_transform_iterator(indices, function);
  thrust::reduce_into(policy(device), values, values + static_cast<std::int64_t>(count), result, start, join);
}

#else

/// Several for each core, so that the others can make up for one that is late.
inline std::uint64_t pieces_for(std::uint64_t count) { return std::min<std::uint64_t>(count, 4 * core_count()); }

template <class Function>
void for_each_index(Device& /*device*/, std::uint64_t count, Function function) {
  const std::uint64_t pieces = pieces_for(count);
  parallel_for(pieces, [&](std::uint64_t piece) {
    const auto indices_of_piece = indices + static_cast<std::int64_t>(count * piece / pieces);
    thrust::for_each_n(thrust::seq, indices_of_piece, count * (piece + 1) / pieces - count * piece / pieces, function);
  });
}

template <class T, class Function, class Join>
void reduce_indices(Device& /*device*/, std::uint64_t count, Function function, T start, Join join, T* result) {
  const auto values = thrust::make_transform_iterator(indices, function);
  std::vector<T> totals(pieces_for(count), start);
  parallel_for(totals.size(), [&](std::uint64_t piece) {
    const auto first = values + static_cast<std::int64_t>(count * piece / totals.size());
    const auto last = values + static_cast<std::int64_t>(count * (piece + 1) / totals.size());
    totals[piece] = thrust::reduce(thrust::seq, first + 1, last, static_cast<T>(*first), join);
  });
  *result = std::accumulate(totals.begin(), totals.end(), start, join);
}

#endif

/// As for_each_index, for items that each take long and not equally long.
template <class Function>
void for_each_unevenly(Device& device, std::uint32_t count, Function function) {
  if constexpr (this_system == System::cuda) {
    for_each_index(device, count, function);
  } else {
    constexpr std::uint32_t batch = 512;
    std::atomic<std::uint32_t> next = 0;
    for_each_index(device, core_count(), [&](std::uint32_t) {
      for (std::uint32_t first = next.fetch_add(batch); first < count; first = next.fetch_add(batch)) {
        for (std::uint32_t i = first; i < std::min(first + batch, count); ++i) function(i);
      }
    });
  }
}

/// Runs `function` once on the device, after the work already queued.
template <class Function>
void run_once(Device& device, Function function) {
  for_each_index(device, 1, [=] DEVICE(std::uint32_t) { function(); });
}

#ifdef __CUDACC__

template <class Function>
struct OnLane {
  Function function;
  HOST_DEVICE auto operator()(std::uint32_t item) const {
    return function(Lane{item / Lane::per_block, item % Lane::per_block});
  }
};

template <class Function>
void for_each_lane(Device& device, std::uint32_t blocks, Function function) {
  for_each_index(device, std::uint64_t{blocks} * Lane::per_block, OnLane<Function>{function});
}

template <class T, class Function, class Join>
void reduce_lanes(Device& device, std::uint32_t blocks, Function function, T start, Join join, T* result) {
  reduce_indices(device, std::uint64_t{blocks} * Lane::per_block, OnLane<Function>{function}, start, join, result);
}

/// Thrust has no histogram, and atomics on global memory would queue on a few addresses.
template <class Function>
__global__ void tally_kernel(std::uint32_t lanes, Function function, std::uint32_t* bins) {
  __shared__ std::uint32_t counts[histogram_bins];
  for (std::uint32_t bin = threadIdx.x; bin < histogram_bins; bin += blockDim.x) counts[bin] = 0;
  __syncthreads();
  for (std::uint32_t item = blockIdx.x * blockDim.x + threadIdx.x; item < lanes; item += gridDim.x * blockDim.x) {
    function(Lane{item / Lane::per_block, item % Lane::per_block},
             [&](std::uint32_t bin, std::uint32_t count) { atomicAdd(&counts[bin], count); });
  }
  __syncthreads();
  for (std::uint32_t bin = threadIdx.x; bin < histogram_bins; bin += blockDim.x) {
    if (counts[bin] != 0) atomicAdd(&bins[bin], counts[bin]);
  }
}

/// Fills `bins` with what `function(lane, add)` gives to `add(bin, count)`.
template <class Function>
void tally_lanes(Device& device, std::uint32_t blocks, Function function, std::uint32_t* bins) {
  constexpr std::uint32_t threads = 256;
  const std::uint32_t lanes = blocks * Lane::per_block;
  device.fill(bins, 0, histogram_bins * sizeof *bins);
  tally_kernel<<<std::min(lanes / threads + 1, 4096U), threads, 0, static_cast<cudaStream_t>(device.stream())>>>(
      lanes, function, bins);
  check_cuda(cudaGetLastError(), "start a histogram");
}

#else

/// Hands out blocks to the cores as they become free, since settled blocks cost nothing and lie together.
class BlockQueue {
 public:
  explicit BlockQueue(std::uint32_t blocks) : blocks_(blocks) {}

  template <class Function>
  void drain(const Function& function) {
    for (std::uint32_t first = next_.fetch_add(batch); first < blocks_; first = next_.fetch_add(batch)) {
      for (std::uint32_t block = first; block < std::min(first + batch, blocks_); ++block) {
        for (std::uint32_t index = 0; index < Lane::per_block; ++index) function(Lane{block, index});
      }
    }
  }

 private:
  static constexpr std::uint32_t batch = 8;
  std::uint32_t blocks_;
  std::atomic<std::uint32_t> next_ = 0;
};

template <class Function>
void for_each_lane(Device& device, std::uint32_t blocks, Function function) {
  BlockQueue queue(blocks);
  for_each_index(device, core_count(), [&](std::uint32_t) { queue.drain(function); });
}

/// Joins what each core has added up with `add(total, lane)`.
template <class T, class Add, class Join>
void accumulate_lanes(Device& device, std::uint32_t blocks, Add add, T start, Join join, T* result) {
  BlockQueue queue(blocks);
  const auto one_core = [&](std::uint32_t) {
    T total = start;
    queue.drain([&](Lane lane) { add(total, lane); });
    return total;
  };
  reduce_indices(device, core_count(), one_core, start, join, result);
}

template <class T, class Function, class Join>
void reduce_lanes(Device& device, std::uint32_t blocks, Function function, T start, Join join, T* result) {
  accumulate_lanes(
      device, blocks, [&](T& total, Lane lane) { total = join(total, function(lane)); }, start, join, result);
}

template <class Function>
void tally_lanes(Device& device, std::uint32_t blocks, Function function, std::uint32_t* bins) {
  using Bins = std::array<std::uint32_t, histogram_bins>;
  const auto add = [&](Bins& total, Lane lane) {
    function(lane, [&](std::uint32_t bin, std::uint32_t count) { total[bin] += count; });
  };
  const auto join = [](Bins total, const Bins& more) {
    for (std::uint32_t bin = 0; bin < histogram_bins; ++bin) total[bin] += more[bin];
    return total;
  };
  accumulate_lanes(device, blocks, add, Bins{}, join, reinterpret_cast<Bins*>(bins));
}

#endif

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE

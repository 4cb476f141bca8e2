#pragma once

// The shortlists on the GPU. A packet's walk spends most of its instructions on what is the same for the whole warp, so
// here each thread fetches a node or a point of its own, and the warp shares them. Only shortlist.cpp includes this.

#include "compute/spatial/candidates.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {

inline constexpr std::uint32_t whole_warp = ~0U;

/// A position from the packet's middle, in floats.
struct alignas(16) Offset {
  std::array<float, 3> along;
  std::uint32_t tag;
};

/// A warp's part of the shared memory.
struct WarpMemory {
  static constexpr std::uint32_t most_waiting = 256;

  std::array<Offset, 64> shared;  ///< The corners of 32 boxes, or up to 32 points and some padding.
  std::array<std::uint32_t, most_waiting> waiting;
  std::array<std::uint32_t, max_runs> run_starts;
};

template <class T, int Capacity>
class WarpSearch {
 public:
  DEVICE WarpSearch(const Tree<T>& tree, std::uint32_t packet, int wanted, WarpMemory& memory)
      : tree_(tree),
        memory_(memory),
        lane_(threadIdx.x % 32),
        own_(packet, 32, wanted, tree.points.count),
        origin_(tree[own_.middle]),
        from_(offset_of(tree[std::min(packet + lane_, tree.points.count - 1)])),
        candidates_(wanted, tree.points.margin * offset_margin) {}

  DEVICE void run(const Shortlists& lists, std::uint32_t i) {
    for (std::uint32_t begin = own_.begin; begin < own_.end; begin += 32)
      offer_runs(begin + (lane_ & run_tags), own_.end, [](std::uint32_t, const Offset&) { return true; });
    descend();
    bool is_whole = true;
    for (int round = 0; waiting_ > 0 && is_whole; ++round) {
      if (round == 0 || round == 2) measure_reach();
      is_whole = open_nodes();
    }
    __syncwarp();
    const bool is_precise = distance_to({}) <= farthest_offset * candidates_.limit();
    candidates_.write(lists, i, memory_.run_starts.data(), is_whole && is_precise);
  }

 private:
  static_assert(2 * run_tags == 32);
  /// Offsets are rounded before they are subtracted. While a point's own, squared, is at most so many times its limit,
  /// that changes its distances by less than this margin.
  static constexpr float farthest_offset = 0x1p20F;
  static constexpr float offset_margin = 1.0011F;
  /// A smaller node is opened if it is within the packet's reach, without asking each point.
  static constexpr std::uint32_t large_node = 128;

  [[nodiscard]] DEVICE Offset offset_of(const Stored<T>& stored, std::uint32_t tag = 0) const {
    Offset offset{.tag = tag};
    UNROLL
    for (std::size_t axis = 0; axis < 3; ++axis) {
      offset.along[axis] = static_cast<float>(stored[axis] - origin_[axis]);
      if (std::is_integral_v<T>) offset.along[axis] *= tree_.scale[axis];
    }
    return offset;
  }

  [[nodiscard]] DEVICE float distance_to(const Offset& point) const {
    float sum = Probe<T>::floor;
    UNROLL
    for (std::size_t axis = 0; axis < 3; ++axis) sum = square_and_add(point.along[axis] - from_.along[axis], sum);
    return sum;
  }
  [[nodiscard]] DEVICE float distance_to(const Offset& min, const Offset& max) const {
    Offset nearest{};
    UNROLL
    for (std::size_t axis = 0; axis < 3; ++axis)
      nearest.along[axis] = least(greatest(from_.along[axis], min.along[axis]), max.along[axis]);
    return distance_to(nearest);
  }

  /// The box around all the spheres in which the packet's points are still looking.
  DEVICE void measure_reach() {
    const float radius = 1.001F * sqrtf(candidates_.limit());
    UNROLL
    for (std::size_t axis = 0; axis < 3; ++axis) {
      reach_.min[axis] = from_.along[axis] - radius;
      reach_.max[axis] = from_.along[axis] + radius;
      UNROLL
      for (int other = 1; other < 32; other *= 2) {
        reach_.min[axis] = least(reach_.min[axis], __shfl_xor_sync(whole_warp, reach_.min[axis], other));
        reach_.max[axis] = greatest(reach_.max[axis], __shfl_xor_sync(whole_warp, reach_.max[axis], other));
      }
    }
  }
  [[nodiscard]] DEVICE bool is_in_reach(const Offset& min, const Offset& max) const {
    bool is_in = true;
    UNROLL
    for (std::size_t axis = 0; axis < 3; ++axis)
      is_in &= (min.along[axis] <= reach_.max[axis]) & (max.along[axis] >= reach_.min[axis]);
    return is_in;
  }

  /// Leaves the packet's own leaf waiting, and under it the other child of each node above.
  DEVICE void descend() {
    std::uint32_t at = 0;
    for (std::uint32_t point = own_.middle, size = tree_.points.count; size > leaf_points;) {
      const std::uint32_t left = tree_.nodes[at].first;
      const std::uint32_t left_size = tree_.nodes[left].size;
      const bool goes_right = point >= left_size;
      point -= goes_right ? left_size : 0;
      size = goes_right ? size - left_size : left_size;
      at = goes_right ? left + 1 : left;
      memory_.waiting[waiting_++] = goes_right ? left : left + 1;
    }
    memory_.waiting[waiting_++] = at;
  }

  /// Takes a waiting node for each thread. Returns false if there is no room to go on.
  DEVICE bool open_nodes() {
    __syncwarp();
    // Short of room, the walk goes deep rather than wide.
    const std::uint32_t taken = std::min(waiting_, std::min((WarpMemory::most_waiting - waiting_) / 6 + 1, 32U));
    const Node<T> node = tree_.nodes[lane_ < taken ? memory_.waiting[waiting_ - 1 - lane_] : 0];
    waiting_ -= taken;
    const Offset min = offset_of(node.box.min);
    const Offset max = offset_of(node.box.max);
    const bool is_own = node.is_leaf() && node.first >= own_.begin && node.first + node.size <= own_.end;
    const bool is_near = lane_ < taken && !is_own && is_in_reach(min, max);
    memory_.shared[2 * lane_] = min;
    memory_.shared[2 * lane_ + 1] = max;
    __syncwarp();

    std::uint32_t wanted = __ballot_sync(whole_warp, is_near);
    const float limit = candidates_.box_limit();
    const bool is_asked = is_near && (node.is_leaf() || node.size >= large_node);
    std::uint32_t wishes = 0;
    const std::uint32_t asked = __ballot_sync(whole_warp, is_asked);
    for (std::uint32_t left = asked; left != 0;) {
      const int other = 31 - __clz(static_cast<int>(left));
      left ^= 1U << other;
      if (distance_to(memory_.shared[2 * other], memory_.shared[2 * other + 1]) < limit) wishes |= 1U << other;
    }
    wanted = (wanted & ~asked) | any_bits(wishes);

    std::uint32_t leaves = wanted & __ballot_sync(whole_warp, node.is_leaf());
    const std::uint32_t parents = wanted & ~leaves;
    if (waiting_ + 2 * __popc(parents) > WarpMemory::most_waiting || runs_ + __popc(leaves) >= max_runs) return false;
    if ((parents >> lane_ & 1) != 0) {
      const std::uint32_t place = waiting_ + 2 * __popc(parents >> lane_ >> 1);
      memory_.waiting[place] = node.first + 1;
      memory_.waiting[place + 1] = node.first;
    }
    waiting_ += 2 * __popc(parents);

    while (leaves != 0) {
      const std::uint32_t second = leaves & (leaves - 1);
      const std::uint32_t mine = lane_ < run_tags ? leaves : second;
      const int holder = __ffs(static_cast<int>(mine)) - 1;
      const std::uint32_t begin = __shfl_sync(whole_warp, node.first, holder);
      const std::uint32_t size = __shfl_sync(whole_warp, node.size, holder);
      offer_runs(begin, mine != 0 ? begin + size : begin, [&](std::uint32_t point, const Offset& offset) {
        return (point < own_.begin || point >= own_.end) && is_in_reach(offset, offset);
      });
      leaves = second & (second - 1);
    }
    return true;
  }

  /// Each half of the warp fetches a run.
  template <class IsNew>
  DEVICE void offer_runs(std::uint32_t begin, std::uint32_t end, IsNew is_new) {
    constexpr std::uint32_t batch = 4;
    const std::uint32_t point = begin + lane_ % run_tags;
    const Offset offset = offset_of(tree_[point < end ? point : own_.middle], runs_ * run_tags + lane_);
    memory_.run_starts[runs_ + lane_ / run_tags] = begin;
    runs_ += 2;
    const bool is_offered = point < end && is_new(point, offset);
    const std::uint32_t offered = __ballot_sync(whole_warp, is_offered);
    const std::uint32_t count = __popc(offered);
    __syncwarp();
    if (is_offered) memory_.shared[__popc(offered & ((1U << lane_) - 1))] = offset;
    if (lane_ < batch) memory_.shared[count + lane_].along[0] = HUGE_VALF;
    __syncwarp();
    KEEP_LOOP
    for (std::uint32_t first = 0; first < count; first += batch) {
      UNROLL
      for (std::uint32_t j = 0; j < batch; ++j) {
        const Offset other = memory_.shared[first + j];
        candidates_.offer(distance_to(other), other.tag);
      }
    }
  }

  DEVICE static std::uint32_t any_bits(std::uint32_t bits) {
#if __CUDA_ARCH__ >= 800
    return __reduce_or_sync(whole_warp, bits);
#else
    for (int other = 1; other < 32; other *= 2) bits |= __shfl_xor_sync(whole_warp, bits, other);
    return bits;
#endif
  }

  const Tree<T>& tree_;
  WarpMemory& memory_;
  std::uint32_t lane_;
  OwnStretch own_;
  Stored<T> origin_;
  Offset from_;
  Candidates<Capacity> candidates_;
  Box<float> reach_{};
  std::uint32_t waiting_ = 0;
  std::uint32_t runs_ = 0;
};

template <class T, int Capacity>
struct FillShortlist {
  Tree<T> tree;
  std::uint32_t first;
  Shortlists lists;

  DEVICE void operator()(std::uint32_t i) const {
    __shared__ WarpMemory memory[packet_threads / 32];
    // The shuffle tells the compiler that what follows from this is the same for the whole warp.
    const std::uint32_t packet = __shfl_sync(whole_warp, i, 0);
    WarpSearch<T, Capacity>(tree, first + packet, lists.wanted, memory[packet % packet_threads / 32]).run(lists, i);
  }
};

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE

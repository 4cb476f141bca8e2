#pragma once

// Hands a functor each point's nearest neighbours. Only the algorithms' source files include this.

#include "compute/spatial/neighbours.hpp"
#include "compute/spatial/packets.hpp"
#include "compute/spatial/shortlist.hpp"
#include "compute/spatial/slices.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {

/// The points of a set that are nearest to a position, nearest first, by exact distances. Of equally near ones the
/// lowest comes first, and then that with the least y and x, so nothing depends on the set's order or on the device.
template <class T, std::size_t Axes>
class Nearest {
 public:
  /// The arrays have room for `wanted`. They are apart, so that the rest can stay in registers.
  DEVICE Nearest(const Tree<T>& tree, const Position& from, int wanted, std::uint64_t* distances, std::uint32_t* points)
      : tree_(tree), from_(from), wanted_(wanted), distances_(distances), points_(points) {}

  [[nodiscard]] DEVICE const Position& from() const { return from_; }
  [[nodiscard]] DEVICE int size() const { return size_; }
  /// In the set's order.
  [[nodiscard]] DEVICE std::uint32_t place(int rank) const { return tree_.points.place(points_[rank]); }
  [[nodiscard]] DEVICE Position position(int rank) const { return tree_.points.position(tree_[points_[rank]]); }
  [[nodiscard]] DEVICE double squared_distance(int rank) const { return std::bit_cast<double>(distances_[rank]); }
  [[nodiscard]] DEVICE float reach() const { return std::sqrt(static_cast<float>(squared_distance(size_ - 1))); }
  /// From the nearest, and rounded only after the subtraction.
  template <class Real>
  [[nodiscard]] DEVICE std::array<Real, 3> offset(int rank) const {
    using Difference = std::conditional_t<std::is_integral_v<T>, T, std::common_type_t<T, Real>>;
    std::array<Real, 3> offset{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      offset[axis] = static_cast<Real>(Difference{tree_[points_[rank]][axis]} - tree_[points_[0]][axis]);
      if (std::is_integral_v<T>)
        offset[axis] *= std::is_same_v<Real, float> ? tree_.scale[axis] : static_cast<Real>(tree_.points.scale[axis]);
    }
    return offset;
  }

  /// Takes a point that lies at the position itself, before any other.
  DEVICE void start_with(std::uint32_t point) {
    distances_[0] = 0;
    points_[0] = point;
    size_ = 1;
  }

  /// Returns whether the point is among the nearest so far.
  DEVICE bool offer(std::uint32_t point) {
    const Stored<T> stored = tree_[point];
    const std::uint64_t distance = distance_to(stored);
    int rank = size_;
    for (; rank > 0 && precedes(distance, stored, distances_[rank - 1], tree_[points_[rank - 1]]); --rank) {
      if (rank == wanted_) continue;
      distances_[rank] = distances_[rank - 1];
      points_[rank] = points_[rank - 1];
    }
    if (rank == wanted_) return false;
    distances_[rank] = distance;
    points_[rank] = point;
    size_ = std::min(size_ + 1, wanted_);
    return true;
  }

  /// Walks the tree from the root, nearer child first. It measures in floats from `near`, which is at most `slack` from
  /// the position, and exactly only where they cannot tell.
  DEVICE void search(const Stored<T>& near, float slack) {
    const Probe<T, T, float, Axes> probe{near, tree_.scale};
    float surely_in = HUGE_VALF;
    float surely_out = HUGE_VALF;
    std::array<std::uint32_t, max_tree_depth> waiting;
    std::uint32_t depth = 0;
    const auto is_wanted = [&](const Box<T>& box, float rough) {
      if (rough > surely_out) return false;
      return rough < surely_in || size_ < wanted_ ||
             precedes(distance_to(box), box.min, distances_[size_ - 1], tree_[points_[size_ - 1]]);
    };
    for (waiting[depth++] = 0; depth > 0;) {
      Node<T> node = tree_.nodes[waiting[--depth]];
      // Going down and scanning are loops of their own, so that the threads of a warp do each together.
      bool is_open = is_wanted(node.box, probe.to(node.box));
      while (is_open && !node.is_leaf()) {
        const Node<T> left = tree_.nodes[node.first];
        const Node<T> right = tree_.nodes[node.first + 1];
        const float to_left = probe.to(left.box);
        const float to_right = probe.to(right.box);
        const bool goes_right =
            to_left != to_right ? to_right < to_left
                                : precedes(distance_to(right.box), right.box.min, distance_to(left.box), left.box.min);
        if (greatest(to_left, to_right) <= surely_out) waiting[depth++] = node.first + (goes_right ? 0 : 1);
        node = goes_right ? right : left;
        is_open = is_wanted(node.box, least(to_left, to_right));
      }
      for (std::uint32_t point = node.first; is_open && point < node.first + node.size; ++point) {
        if (probe.to(tree_[point]) > surely_out || !offer(point) || size_ < wanted_) continue;
        const float radius = reach();
        const float inner = greatest(radius - slack, 0.0F);
        surely_in = inner * inner / tree_.points.margin;
        surely_out = ((radius + slack) * (radius + slack) + probe.floor) * tree_.points.margin;
      }
    }
  }

 private:
  /// Squared, as bits, which are in the same order and cheaper to compare.
  [[nodiscard]] DEVICE std::uint64_t distance_to(const Stored<T>& point) const {
    return std::bit_cast<std::uint64_t>(SYSTEM_NAMESPACE::squared_distance<Axes>(from_, tree_.points.position(point)));
  }
  [[nodiscard]] DEVICE std::uint64_t distance_to(const Box<T>& box) const {
    Position nearest{};
    for (std::size_t axis = 0; axis < Axes; ++axis) {
      nearest[axis] = std::min(std::max(from_[axis], tree_.points.value(box.min[axis], axis)),
                               tree_.points.value(box.max[axis], axis));
    }
    return std::bit_cast<std::uint64_t>(SYSTEM_NAMESPACE::squared_distance<Axes>(from_, nearest));
  }
  DEVICE static bool precedes(std::uint64_t distance, const Stored<T>& a, std::uint64_t other, const Stored<T>& b) {
    if (distance != other) return distance < other;
    return a[2] != b[2] ? a[2] < b[2] : a[1] != b[1] ? a[1] < b[1] : a[0] < b[0];
  }

  const Tree<T>& tree_;
  Position from_;
  int wanted_;
  int size_ = 0;
  std::uint64_t* distances_;
  std::uint32_t* points_;
};

/// Which of a set's points a launch is for, and how their neighbours are found.
struct Pass {
  Shortlists lists;  ///< Without words, each point searches the tree.
  /// The points whose shortlists are empty. A search is long, and the GPU would wait for one at the end of each slice,
  /// so they are put aside. A pass that searches takes these, if there are any, and otherwise all.
  std::uint32_t* put_aside = nullptr;
  std::uint32_t* put_aside_count = nullptr;
  std::uint32_t first = 0;
};

template <class T, int Capacity, class Function>
struct OnOwnNearest {
  Tree<T> tree;
  Pass pass;
  Function function;
  float* reaches;

  DEVICE void operator()(std::uint32_t i) const {
    const bool searches = pass.lists.words == nullptr;
    const std::uint32_t point = searches && pass.put_aside != nullptr ? pass.put_aside[pass.first + i] : pass.first + i;
    const std::uint32_t listed = searches ? 0 : pass.lists.size(i);
    if (!searches && listed == 0) {
      pass.put_aside[add_to(pass.put_aside_count, 1U)] = point;
      return;
    }
    std::array<std::uint64_t, Capacity> distances;
    std::array<std::uint32_t, Capacity> points;
    const Stored<T> own = tree[point];
    Nearest<T, 3> nearest(tree, tree.points.position(own), pass.lists.wanted, distances.data(), points.data());
    searches ? nearest.search(own, 0) : nearest.start_with(point);
    for (std::uint32_t rank = 0; rank < listed; ++rank) {
      if (const std::uint32_t other = pass.lists.entry(i, rank); other != point) nearest.offer(other);
    }
    if (reaches != nullptr) reaches[tree.points.place(point)] = nearest.reach();
    function(tree.points.place(point), nearest);
  }
};

/// Calls `function(place, nearest)` for each point of the set, with the point itself (or one in the same spot) and its
/// `k` nearest others, or all that there are. Waits for the device.
template <class Function>
void for_each_neighbourhood(Device& device, PointSet::Storage& set, int k, const Progress& progress,
                            Function function) {
  const std::uint32_t count = set.points.count;
  if (count == 0) return;
  build_tree(device, set, progress);
  const int wanted = static_cast<int>(std::min<std::uint32_t>(k + 1, count));
  const auto run = [&](const Pass& pass, std::uint32_t size) {
    visit_coordinate(set.points.type, [&](auto zero) {
      using T = decltype(zero);
      if (wanted <= Shortlists::most_wanted) {
        for_each_unevenly(
            device, size,
            OnOwnNearest<T, Shortlists::most_wanted, Function>{Tree<T>(set), pass, function, set.reaches});
      } else {
        for_each_unevenly(device, size,
                          OnOwnNearest<T, max_neighbours + 1, Function>{Tree<T>(set), pass, function, set.reaches});
      }
    });
  };
  const auto search = [&](std::uint32_t* points, std::uint32_t total, const Progress& report) {
    in_slices(device, total, ~0U, report, [&](std::uint32_t first, std::uint32_t size) {
      run({.lists = {.wanted = wanted}, .put_aside = points, .first = first}, size);
    });
  };
  if (wanted > Shortlists::most_wanted) return search(nullptr, count, progress);

  // The lists get 256 MB on a GPU, and stay in the caches of a CPU.
  const std::uint32_t words = device.is_gpu() ? 1U << 26 : core_count() << 20;
  const std::uint32_t stride = Shortlists{.wanted = wanted}.stride();
  const std::uint32_t most = std::min(words / stride, count) / slice_granule * slice_granule + slice_granule;
  const Scratch<std::uint32_t> room(device.arena(), std::size_t{most} * (stride + 2) + 1);
  const Shortlists lists{room.data(), wanted};
  std::uint32_t* put_aside = room.data() + std::size_t{most} * stride;
  std::uint32_t* put_aside_count = put_aside + std::size_t{2} * most;
  device.fill(put_aside_count, 0, sizeof *put_aside_count);
  in_slices(device, count, most, progress, [&](std::uint32_t first, std::uint32_t size) {
    fill_shortlists(device, set, first, size, lists);
    run({lists, put_aside, put_aside_count, first}, size);
    const std::uint32_t waiting = device.download(put_aside_count);
    if (waiting < most && first + size < count) return;
    search(put_aside, waiting, [&](double) {
      if (progress) progress(static_cast<double>(first) / count);
    });
    device.fill(put_aside_count, 0, sizeof *put_aside_count);
  });
}

template <class T, int Count, std::size_t Axes, class Function>
struct OnOthersNearest {
  Tree<T> tree;
  Points others;
  std::uint32_t first;
  Function function;
  float* reaches;

  DEVICE void operator()(std::uint32_t i) const {
    const std::uint32_t place = others.place(first + i);
    if (!function.asks(place)) return;
    const Position from = others.position(first + i);
    Stored<T> near{};
    for (std::size_t axis = 0; axis < Axes; ++axis) near[axis] = tree.stored_near(from[axis], axis);
    const auto slack = static_cast<float>(squared_distance<Axes>(from, tree.points.position(near)));
    std::array<std::uint64_t, Count> distances;
    std::array<std::uint32_t, Count> points;
    Nearest<T, Axes> nearest(tree, from, Count, distances.data(), points.data());
    nearest.search(near, std::sqrt(slack + Probe<T>::floor));
    if (reaches != nullptr) reaches[place] = nearest.reach();
    function(place, nearest);
  }
};

/// For each point of `others` that `function.asks(place)`, calls `function(place, nearest)` with its `Count` nearest in
/// `set`, which is not empty. The two may be from clouds with different encodings. Waits for the device.
template <int Count, std::size_t Axes = 3, class Function>
void for_each_nearest(Device& device, PointSet::Storage& set, const PointSet::Storage& others, const Progress& progress,
                      Function function) {
  build_tree(device, set, progress, Axes);
  in_slices(device, others.points.count, ~0U, progress, [&](std::uint32_t first, std::uint32_t size) {
    visit_coordinate(set.points.type, [&](auto zero) {
      using T = decltype(zero);
      for_each_unevenly(
          device, size,
          OnOthersNearest<T, Count, Axes, Function>{Tree<T>(set), others.points, first, function, others.reaches});
    });
  });
}

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE

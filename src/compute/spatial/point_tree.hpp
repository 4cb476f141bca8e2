#pragma once

// The spatial index of the neighbour steps: points in Morton order under a binary tree of boxes. Only the algorithms'
// source files include this.

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include <functional>
#include <vector>

#include "compute/morton.hpp"
#include "compute/spatial/listing.hpp"
#include "compute/system.hpp"
#include "core/bounds.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {

using Position = std::array<double, 3>;

struct PointList {
  const ListedPoint* points;
  std::uint32_t count;
};

struct alignas(64) Node {
  Bounds box;
  std::uint32_t begin;
  std::uint32_t end;
  std::uint32_t children;  ///< The first of two that lie side by side; 0 in a leaf.
};

/// A path has a level for each bit of the codes, and then halves runs of equal ones.
inline constexpr std::size_t max_tree_depth = 96;
inline constexpr std::uint32_t leaf_points = 20;

struct TreeView {
  const Node* nodes;
  const ListedPoint* points;
};

struct JoinBoxes {
  HOST_DEVICE Bounds operator()(Bounds a, const Bounds& b) const {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      a.min[axis] = std::min(a.min[axis], b.min[axis]);
      a.max[axis] = std::max(a.max[axis], b.max[axis]);
    }
    return a;
  }
};

struct BoxOfPoint {
  const ListedPoint* points;
  HOST_DEVICE Bounds operator()(std::uint32_t i) const { return {points[i].position, points[i].position}; }
};

/// Cubic cells over a box. Coordinates are halved, so that every distance is finite.
struct Curve {
  Position start;
  double gain;
  bool flat;  ///< Leaves z out.

  /// The Morton code of `bits` bits an axis, after the first `skipped`.
  [[nodiscard]] HOST_DEVICE std::uint64_t code(const Position& position, int skipped, int bits) const {
    const auto cell = [&](std::size_t axis) {
      const auto fine = static_cast<std::uint64_t>((0.5 * position[axis] - start[axis]) * gain);
      return static_cast<std::uint32_t>(fine >> (resolution - skipped - bits)) & ((1U << bits) - 1);
    };
    return morton_code(cell(0), cell(1), flat ? 0 : cell(2));
  }

  static constexpr int resolution = 51;
};

/// Whether a code is shared by far more points than a leaf holds, and they are not all one point.
struct IsCrowded {
  const std::uint64_t* codes;
  const std::uint32_t* order;
  const ListedPoint* points;
  std::uint32_t count;

  HOST_DEVICE std::uint32_t operator()(std::uint32_t i) const {
    constexpr std::uint32_t crowd = 8 * leaf_points;
    if (count - i <= crowd || codes[i] != codes[i + crowd]) return 0;
    const Position& a = points[order[i]].position;
    const Position& b = points[order[i + 1]].position;
    return a[0] != b[0] || a[1] != b[1] || a[2] != b[2] ? 1 : 0;
  }
};

struct FirstCode {
  Curve curve;
  const ListedPoint* points;
  std::uint64_t* codes;
  std::uint32_t* order;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    codes[i] = curve.code(points[i].position, 0, morton_axis_bits);
    order[i] = i;
  }
};

/// Where a point's run of equal codes starts, and then ten more bits an axis.
struct FinerCode {
  Curve curve;
  int skipped;
  const ListedPoint* points;
  const std::uint32_t* order;
  const std::uint64_t* codes;
  std::uint64_t* finer;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    const std::uint64_t run = thrust::lower_bound(thrust::seq, codes, codes + i, codes[i]) - codes;
    finer[i] = run << 30 | curve.code(points[order[i]].position, skipped, 10);
  }
};

struct SplitNode {
  Node* nodes;
  std::uint32_t first;
  const std::uint64_t* codes;
  std::uint32_t* node_count;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    Node& node = nodes[first + i];
    const std::uint32_t begin = node.begin;
    const std::uint32_t end = node.end;
    if (end - begin <= leaf_points) return;
    std::uint32_t middle = begin + (end - begin) / 2;
    if (const std::uint64_t differing = codes[begin] ^ codes[end - 1]; differing != 0) {
      const int bit = highest_one(differing);
      middle = thrust::lower_bound(thrust::seq, codes + begin, codes + end, codes[end - 1] >> bit << bit) - codes;
    }
    const std::uint32_t children = add_to(node_count, 2U);
    node.children = children;
    nodes[children] = {{}, begin, middle, 0};
    nodes[children + 1] = {{}, middle, end, 0};
  }
};

struct FitBox {
  Node* nodes;
  std::uint32_t first;
  const ListedPoint* points;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    Node& node = nodes[first + i];
    if (node.children != 0) {
      node.box = JoinBoxes{}(nodes[node.children].box, nodes[node.children + 1].box);
      return;
    }
    Bounds box = BoxOfPoint{points}(node.begin);
    for (std::uint32_t at = node.begin + 1; at < node.end; ++at) box = JoinBoxes{}(box, BoxOfPoint{points}(at));
    node.box = box;
  }
};

struct CopyPoint {
  const ListedPoint* from;
  const std::uint32_t* order;
  ListedPoint* to;
  HOST_DEVICE void operator()(std::uint32_t i) const { to[i] = {from[order[i]].position, order[i]}; }
};

/// Holds a sorted copy of a list that is not empty, in which `point` is the place in that list.
class PointTree {
 public:
  PointTree(Device& device, PointList list, bool flat, const std::function<void()>& pause)
      : device_(device), points_(device.arena(), list.count), nodes_(device.arena(), 1) {
    Scratch<std::uint64_t> codes(device.arena(), list.count);
    sort(list, flat, codes, pause);
    pause();
    grow(list.count, codes.data());
  }

  [[nodiscard]] TreeView view() const { return {nodes_.data(), points_.data()}; }

 private:
  void sort(PointList list, bool flat, Scratch<std::uint64_t>& codes, const std::function<void()>& pause) {
    const auto [points, count] = list;
    const Scratch<Bounds> found(device_.arena(), 1);
    const Bounds none{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
    reduce_indices(device_, count, BoxOfPoint{points}, none, JoinBoxes{}, found.data());
    const Bounds box = device_.download(found.data());
    Curve curve{.flat = flat};
    double size = 1e-280;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      curve.start[axis] = 0.5 * box.min[axis];
      size = std::max(size, 0.5 * box.max[axis] - curve.start[axis]);
    }
    curve.gain = (std::ldexp(1.0, Curve::resolution) - 2) / size;

    const Scratch<std::uint32_t> order(device_.arena(), count);
    const Scratch<std::uint32_t> crowded(device_.arena(), 1);
    for_each_index(device_, count, FirstCode{curve, points, codes.data(), order.data()});
    // A far stray makes the cells huge. Their points are then sorted further, or a search would visit them all.
    for (int used = morton_axis_bits;; used += 10) {
      thrust::stable_sort_by_key(policy(device_), codes.data(), codes.data() + count, order.data());
      if (used == Curve::resolution) break;
      reduce_indices(device_, count, IsCrowded{codes.data(), order.data(), points, count}, 0U, cuda::std::bit_or<>{},
                     crowded.data());
      if (device_.download(crowded.data()) == 0) break;
      pause();
      Scratch<std::uint64_t> finer(device_.arena(), count);
      for_each_index(device_, count, FinerCode{curve, used, points, order.data(), codes.data(), finer.data()});
      codes = std::move(finer);
    }
    for_each_index(device_, count, CopyPoint{points, order.data(), points_.data()});
  }

  /// Splits level by level from the root, and then fits the boxes from the leaves up.
  void grow(std::uint32_t count, const std::uint64_t* codes) {
    const Node root{{}, 0, count, 0};
    device_.copy(nodes_.data(), &root, sizeof root);
    std::vector<std::uint32_t> starts{0, 1};
    const auto node_count = to_device<std::uint32_t>(device_, {&starts[1], 1});
    for (std::size_t capacity = 1;;) {
      const std::uint32_t first = starts[starts.size() - 2];
      const std::uint32_t width = starts.back() - first;
      if (width == 0) break;
      if (const std::size_t needed = starts.back() + std::size_t{2} * width; needed > capacity) {
        capacity = std::max<std::size_t>(needed + needed / 2, count / 4);
        Scratch<Node> larger(device_.arena(), capacity);
        device_.copy(larger.data(), nodes_.data(), starts.back() * sizeof(Node));
        nodes_ = std::move(larger);
      }
      for_each_index(device_, width, SplitNode{nodes_.data(), first, codes, node_count.data()});
      starts.push_back(device_.download(node_count.data()));
    }
    for (std::size_t level = starts.size() - 1; level-- > 0;) {
      for_each_index(device_, starts[level + 1] - starts[level], FitBox{nodes_.data(), starts[level], points_.data()});
    }
  }

  Device& device_;
  Scratch<ListedPoint> points_;
  Scratch<Node> nodes_;
};

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE

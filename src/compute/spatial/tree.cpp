#include "compute/spatial/tree.hpp"

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/scan.h>

#include <cfloat>
#include <vector>

#include "compute/morton.hpp"
#include "compute/sorting.hpp"
#include "compute/spatial/curve_order.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {
namespace {

/// Points that share their code with one this far along the curve are in a cell that is too large.
constexpr std::uint32_t crowd_points = 4 * leaf_points;

struct JoinBoxes {
  template <class T>
  HOST_DEVICE Box<T> operator()(Box<T> a, const Box<T>& b) const {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      a.min[axis] = std::min(a.min[axis], b.min[axis]);
      a.max[axis] = std::max(a.max[axis], b.max[axis]);
    }
    return a;
  }
};

template <class T>
struct BoxOfPoint {
  const Stored<T>* points;
  HOST_DEVICE Box<T> operator()(std::uint32_t point) const { return {points[point], points[point]}; }
};

/// Half the greatest difference along an axis, which is always finite.
constexpr double half_span(const Position& a, const Position& b, std::size_t axes) {
  double span = 0;
  for (std::size_t axis = 0; axis < axes; ++axis) span = std::max(span, std::abs(0.5 * a[axis] - 0.5 * b[axis]));
  return span;
}

/// Morton codes in a cube whose side is a power of two, and which repeats through all space. It therefore needs no
/// origin, and serves every group of points that spans less than half of it, wherever that lies.
template <class T>
class Curve {
 public:
  /// The side is 2^`exponent`. If there are `groups`, a point's is the high part of its code.
  Curve(const Points& points, std::size_t axes, int exponent, int axis_bits, const std::uint32_t* groups)
      : points_(&points.stored<T>(0)), groups_(groups), axis_bits_(axis_bits) {
    constexpr int limit = std::is_integral_v<T> ? 31 : std::numeric_limits<T>::max_exponent - 2;
    for (std::size_t axis = 0; axis < axes; ++axis) {
      const int power = std::clamp(std::ilogb(points.scale[axis]) + axis_bits - exponent, -limit, limit);
      gains_[axis] = static_cast<T>(std::is_integral_v<T> ? power : std::ldexp(1.0, power));
      masks_[axis] = (1U << axis_bits) - 1;
    }
  }

  HOST_DEVICE std::uint64_t operator()(std::uint32_t point) const {
    const auto along = [&](std::size_t axis) { return cell(points_[point][axis], gains_[axis]) & masks_[axis]; };
    const std::uint64_t group = groups_ != nullptr ? groups_[point] : 0;
    return group << 3 * axis_bits_ | morton_code(along(0), along(1), along(2));
  }

 private:
  HOST_DEVICE static std::uint32_t cell(T stored, T gain) {
    if constexpr (std::is_integral_v<T>) {
      return gain < 0 ? stored >> -gain : static_cast<std::uint32_t>(stored) << gain;
    } else {
      const T cells = stored * gain;
      if (!(std::abs(cells) < T{0x1p62})) return 0;
      const auto whole = static_cast<std::int64_t>(cells);
      return whole - (cells < static_cast<T>(whole) ? 1 : 0);
    }
  }

  const Stored<T>* points_;
  const std::uint32_t* groups_;
  int axis_bits_;
  Stored<T> gains_{};  ///< For integers, how far to shift them.
  std::array<std::uint32_t, 3> masks_{};
};

template <class Function, class T>
struct Tabulate {
  Function function;
  T* values;
  HOST_DEVICE void operator()(std::uint32_t i) const { values[i] = function(i); }
};

template <class T>
struct Reordered {
  const T* values;
  const std::uint32_t* order;
  HOST_DEVICE T operator()(std::uint32_t i) const { return values[order[i]]; }
};

/// For a point in a crowded cell, its half_span() from the cell's first.
struct CrowdedSpan {
  Points points;
  std::size_t axes;
  const std::uint64_t* codes;

  HOST_DEVICE double operator()(std::uint32_t i) const {
    const bool is_crowded = (i >= crowd_points && codes[i - crowd_points] == codes[i]) ||
                            (i + crowd_points < points.count && codes[i + crowd_points] == codes[i]);
    if (!is_crowded) return 0;
    const auto first = static_cast<std::uint32_t>(thrust::lower_bound(thrust::seq, codes, codes + i, codes[i]) - codes);
    return half_span(points.position(i), points.position(first), axes);
  }
};

/// Spans are not negative, so their bits are in the same order, and cheaper to compare.
struct GreaterSpan {
  HOST_DEVICE double operator()(double a, double b) const {
    return std::bit_cast<std::uint64_t>(a) > std::bit_cast<std::uint64_t>(b) ? a : b;
  }
};

/// 1 if two points, a crowd apart in the order, are in one cell and not in one spot.
template <class T>
struct SampleIsCrowded {
  Curve<T> curve;
  const Stored<T>* points;
  const std::uint32_t* order;

  HOST_DEVICE std::uint32_t operator()(std::uint32_t sample) const {
    const std::uint32_t a = order[std::size_t{sample} * crowd_points];
    const std::uint32_t b = order[(sample + std::size_t{1}) * crowd_points];
    const bool is_apart = points[a][0] != points[b][0] || points[a][1] != points[b][1] || points[a][2] != points[b][2];
    return is_apart && curve(a) == curve(b) ? 1 : 0;
  }
};

struct StartsCell {
  const std::uint64_t* codes;
  HOST_DEVICE std::uint32_t operator()(std::uint32_t i) const { return i > 0 && codes[i] != codes[i - 1] ? 1 : 0; }
};

/// A node before it has its box.
struct alignas(16) Branch {
  std::uint32_t begin;
  std::uint32_t end;
  std::uint32_t depth;
  std::uint32_t children = 0;
};

struct SplitBranch {
  Branch* branches;
  std::uint32_t first;
  const std::uint64_t* codes;
  bool halves_cells;  ///< Otherwise the points of one cell wait for finer codes.
  std::uint32_t* branch_count;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    const auto [begin, end, depth, old_children] = branches[first + i];
    if (old_children != 0 || end - begin <= leaf_points) return;
    std::uint32_t middle = begin + (end - begin) / 2;
    const std::uint64_t differing = codes[begin] ^ codes[end - 1];
    if (differing == 0 && !halves_cells) return;
    if (differing != 0 && depth < max_tree_depth - 32) {
      const int bit = highest_one(differing);
      middle = thrust::lower_bound(thrust::seq, codes + begin, codes + end, codes[end - 1] >> bit << bit) - codes;
    }
    const std::uint32_t children = add_to(branch_count, 2U);
    branches[first + i].children = children;
    branches[children] = {begin, middle, depth + 1};
    branches[children + 1] = {middle, end, depth + 1};
  }
};

template <class T>
struct FitBox {
  const Branch* branches;
  std::uint32_t first;
  BoxOfPoint<T> box_of;
  Node<T>* nodes;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    const auto [begin, end, depth, children] = branches[first + i];
    if (children != 0) {
      nodes[first + i] = {JoinBoxes{}(nodes[children].box, nodes[children + 1].box), children, end - begin};
      return;
    }
    Box<T> box = box_of(begin);
    for (std::uint32_t point = begin + 1; point < end; ++point) box = JoinBoxes{}(box, box_of(point));
    nodes[first + i] = {box, begin, end - begin};
  }
};

/// Sorts the points and splits them where their codes differ. A far stray leaves most points in a few huge cells, so
/// this is repeated within the cells for as long as any is crowded.
template <class T>
class TreeBuilder {
 public:
  TreeBuilder(Device& device, PointSet::Storage& set, const Progress& progress, std::size_t axes)
      : device_(device), set_(set), progress_(progress), axes_(axes), count_(set.points.count) {}

  void build() {
    Allocation cells;
    int axis_bits = morton_axis_bits;
    for (int exponent = exponent_for(whole_span()), finer = 0;; exponent = finer) {
      const auto curve = [&] {
        return Curve<T>(set_.points, axes_, exponent, axis_bits, data_of<std::uint32_t>(cells));
      };
      sort(curve());
      const Allocation codes = tabulate(curve());
      const double span = reduce(CrowdedSpan{set_.points, axes_, data_of<std::uint64_t>(codes)}, 0.0, GreaterSpan{});
      finer = exponent_for(2 * span);
      const bool is_last = span == 0 || finer >= exponent;
      split(data_of<std::uint64_t>(codes), is_last);
      if (is_last) break;

      cells = allocate<std::uint32_t>(count_);
      const auto starts = thrust::make_transform_iterator(indices, StartsCell{data_of<std::uint64_t>(codes)});
      thrust::inclusive_scan(policy(device_, count_), starts, starts + count_, data_of<std::uint32_t>(cells));
      const std::uint32_t last_cell = device_.download(data_of<std::uint32_t>(cells) + count_ - 1);
      axis_bits = (64 - static_cast<int>(std::bit_width(last_cell))) / 3;
    }
    fit_boxes();
  }

  /// Null if more than a few of the points are in crowded cells.
  Allocation rough_order() {
    // Each byte of a code is a pass of the sort.
    constexpr int axis_bits = 16;
    const Curve<T> curve(set_.points, axes_, exponent_for(whole_span()), axis_bits, nullptr);
    Allocation places = allocate<std::uint32_t>(count_);
    auto* order = data_of<std::uint32_t>(places);
    order_by_code(device_, 0, count_, curve, order);
    pause();
    const std::uint32_t samples = (count_ - 1) / crowd_points;
    if (samples == 0) return places;
    const Scratch<std::uint32_t> crowded(device_.arena(), 1);
    reduce_indices(device_, samples, SampleIsCrowded<T>{curve, &set_.points.stored<T>(0), order}, 0U,
                   cuda::std::plus<>{}, crowded.data());
    return device_.download(crowded.data()) <= samples / 50 ? places : nullptr;
  }

 private:
  /// Of a side that is more than twice the whole span.
  static int exponent_for(double half_span) { return std::ilogb(std::clamp(half_span, DBL_MIN, DBL_MAX)) + 3; }

  template <class Value>
  Allocation allocate(std::size_t count) {
    device_.arena().trim();
    return device_.allocate(count * sizeof(Value));
  }

  void pause() {
    device_.wait();
    if (progress_) progress_(0);
  }

  template <class Function>
  Allocation tabulate(Function function) {
    using Value = decltype(function(0));
    Allocation values = allocate<Value>(count_);
    for_each_index(device_, count_, Tabulate<Function, Value>{function, data_of<Value>(values)});
    pause();
    return values;
  }

  template <class Function, class Value, class Join>
  Value reduce(Function function, Value start, Join join) {
    const Scratch<Value> result(device_.arena(), 1);
    reduce_indices(device_, count_, function, start, join, result.data());
    return device_.download(result.data());
  }

  double whole_span() {
    const Stored<T> first = device_.download(&set_.points.stored<T>(0));
    const Box<T> box = reduce(BoxOfPoint<T>{&set_.points.stored<T>(0)}, Box<T>{first, first}, JoinBoxes{});
    return half_span(set_.points.position(box.min), set_.points.position(box.max), axes_);
  }

  /// The set changes only when nothing more can fail.
  void sort(const Curve<T>& curve) {
    Allocation places = allocate<std::uint32_t>(count_);
    auto* order = data_of<std::uint32_t>(places);
    order_by_code(device_, 0, count_, curve, order);
    pause();
    Allocation coordinates = tabulate(Reordered<Stored<T>>{&set_.points.stored<T>(0), order});
    if (set_.places) places = tabulate(Reordered<std::uint32_t>{set_.points.places, order});
    set_.coordinates = std::move(coordinates);
    set_.places = std::move(places);
    set_.points.coordinates = set_.coordinates.get();
    set_.points.places = data_of<std::uint32_t>(set_.places);
  }

  void make_room(std::size_t needed) {
    if (needed <= capacity_) return;
    capacity_ = std::max<std::size_t>(needed + needed / 8, std::size_t{4} * count_ / leaf_points);
    Allocation larger = allocate<Branch>(capacity_);
    const Branch root{0, count_, 0};
    branches_ ? device_.copy(larger.get(), branches_.get(), starts_.back() * sizeof(Branch))
              : device_.copy(larger.get(), &root, sizeof root);
    device_.wait();
    branches_ = std::move(larger);
  }

  /// Level by level, after a first pass over all the branches that there are.
  void split(const std::uint64_t* codes, bool halves_cells) {
    const auto total = to_device<std::uint32_t>(device_, {&starts_.back(), 1});
    for (std::uint32_t first = 0;;) {
      const std::uint32_t end = starts_.back();
      make_room(end + std::size_t{2} * std::min(end - first, count_ / leaf_points));
      for_each_index(device_, end - first,
                     SplitBranch{data_of<Branch>(branches_), first, codes, halves_cells, total.data()});
      const std::uint32_t new_end = device_.download(total.data());
      if (new_end == end) break;
      starts_.push_back(new_end);
      first = end;
    }
    pause();
  }

  void fit_boxes() {
    Allocation nodes = allocate<Node<T>>(starts_.back());
    for (std::size_t level = starts_.size() - 1; level-- > 0;) {
      for_each_index(
          device_, starts_[level + 1] - starts_[level],
          FitBox<T>{data_of<Branch>(branches_), starts_[level], {&set_.points.stored<T>(0)}, data_of<Node<T>>(nodes)});
    }
    device_.wait();
    set_.nodes = std::move(nodes);
  }

  Device& device_;
  PointSet::Storage& set_;
  const Progress& progress_;
  std::size_t axes_;
  std::uint32_t count_;
  Allocation branches_;
  std::size_t capacity_ = 0;
  std::vector<std::uint32_t> starts_{0, 1};  ///< Of each level's branches. Children come in a later one.
};

}  // namespace

void build_tree(Device& device, PointSet::Storage& set, const Progress& progress, std::size_t axes) {
  if (set.nodes) return;
  visit_coordinate(set.points.type,
                   [&](auto zero) { TreeBuilder<decltype(zero)>(device, set, progress, axes).build(); });
}

Allocation order_along_curve(Device& device, PointSet::Storage& set, const Progress& progress) {
  const auto rough_order = [&](auto zero) {
    return TreeBuilder<decltype(zero)>(device, set, progress, 3).rough_order();
  };
  Allocation order = set.places ? nullptr : visit_coordinate(set.points.type, rough_order);
  if (!order) build_tree(device, set, progress);
  return order;
}

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE

#include "compute/spatial/comparing.hpp"

#include "compute/spatial/curve_order.hpp"
#include "compute/spatial/cylinders.hpp"
#include "compute/spatial/slices.hpp"

namespace cloudsieve {
namespace {

template <class T>
struct NearestDistances {
  /// In a larger node, each point goes first to the child that is nearer to it, whatever the others of its packet do.
  /// The curve jumps, so they may lie far apart.
  static constexpr std::uint32_t large_node = 64 * leaf_points;

  /// A node, and how far it is. It is infinitely far from the points that have no business there.
  struct Waiting {
    Floats distance;
    std::uint32_t node;
  };

  Tree<T> tree;
  Points points;
  float* distances;

  DEVICE void operator()(std::uint32_t i) const {
    const Visitors<T> from(tree, points, i);
    const auto never = splat<Floats>(HUGE_VALF);
    Floats best = never;
    std::array<Waiting, 2 * max_tree_depth + 1> waiting;
    std::uint32_t depth = 0;
    for (waiting[depth++] = {Floats{}, 0}; depth > 0;) {
      for (Waiting at = waiting[--depth]; any_in_packet(at.distance < best);) {
        const std::uint32_t start = tree.nodes[at.node].first;
        const std::uint32_t size = tree.nodes[at.node].size;
        if (size <= leaf_points) {
          for (std::uint32_t point = start; point < start + size; ++point)
            best = least(best, from.squared_distance(tree[point]));
          break;
        }
        const Floats left = greatest(at.distance, from.squared_distance(tree.nodes[start].box));
        const Floats right = greatest(at.distance, from.squared_distance(tree.nodes[start + 1].box));
        const bool goes_left = count_in_packet(left < least(right, best)) >= count_in_packet(right < least(left, best));
        const Waiting other{goes_left ? right : left, goes_left ? start + 1 : start};
        at = {goes_left ? left : right, goes_left ? start : start + 1};
        const auto dissents = (other.distance < at.distance) & (at.distance < best);
        if (size > large_node && any_in_packet(dissents)) {
          waiting[depth++] = {dissents ? at.distance : never, at.node};
          at.distance = dissents ? never : at.distance;
        }
        if (any_in_packet(other.distance < best)) waiting[depth++] = other;
      }
    }
    for (std::uint32_t lane = 0; lane < thread_lanes && i + lane < points.count; ++lane)
      distances[points.place(i + lane)] = std::sqrt(lane_of(best, lane));
  }
};

/// Some of a set's points, which have been put in order.
Points run_of(Points points, std::uint32_t first, std::uint32_t size) {
  points.coordinates += std::size_t{first} * 3 * size_of(points.type);
  points.places += first;
  points.count = size;
  return points;
}

template <class T>
struct CopyPoint {
  Points from;
  const std::uint32_t* places;
  std::byte* to;
  HOST_DEVICE void operator()(std::uint32_t i) const {
    reinterpret_cast<Stored<T>*>(to)[i] = from.stored<T>(places[i]);
  }
};

/// The points in these places of a set that has not been put in order, copied to `room`.
Points gathered(Device& device, Points points, const std::uint32_t* places, std::uint32_t size, std::byte* room) {
  visit_coordinate(points.type,
                   [&](auto zero) { for_each_index(device, size, CopyPoint<decltype(zero)>{points, places, room}); });
  points.coordinates = room;
  points.places = places;
  points.count = size;
  return points;
}

struct WriteChange {
  static constexpr float deviations_for_95_percent = 1.96F;

  Points points;
  std::uint32_t first;
  const Core* cores;
  float* changes;
  float* levels;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    const auto [normal, reference, own] = cores[i];
    const float change = own.mean - reference.mean;
    const float level = deviations_for_95_percent * std::sqrt(own.variance_of_mean + reference.variance_of_mean);
    // The devices differ in which NaN an operation gives.
    changes[points.place(first + i)] = std::isnan(change) ? not_a_number : change;
    levels[points.place(first + i)] = std::isnan(level) ? not_a_number : level;
  }
};

struct IsSignificant {
  const float* changes;
  const float* levels;
  HOST_DEVICE std::uint32_t operator()(std::uint32_t i) const { return std::abs(changes[i]) > levels[i] ? 1 : 0; }
};

/// A point exactly so far away is within the length, whichever way its offset was rounded.
float inclusive(double length) { return static_cast<float>(std::min(length, 1e18) * (1 + 0x1p-21)); }

/// Brings lengths up to this one to just under 1.
float gain_for(double length) { return static_cast<float>(0.999 / std::clamp(length, 1e-18, 1e18)); }

struct ThrustComparing final : Comparing {
  using Comparing::Comparing;

  void distances(PointSet& set, PointSet& reference, float* distances, const Progress& progress) override {
    if (!prepare(set, reference, {distances}, progress)) return;
    const Allocation order = order_along_curve(device_, set.storage(), progress);
    const Points& points = set.storage().points;
    const std::uint32_t most = std::min<std::uint32_t>(device_.is_gpu() ? 1U << 24 : core_count() << 16, set.size());
    const Scratch<std::byte> room(device_.arena(), std::size_t{order ? most : 1} * 3 * size_of(points.type));
    in_slices(device_, set.size(), most, progress, [&](std::uint32_t first, std::uint32_t size) {
      const Points slice = order ? gathered(device_, points, data_of<std::uint32_t>(order) + first, size, room.data())
                                 : run_of(points, first, size);
      with_tree(reference, [&]<class T>(const Tree<T>& tree) {
        for_each_packet(device_, size, NearestDistances<T>{tree, slice, distances});
      });
    });
    if (float* reaches = set.storage().reaches) device_.copy(reaches, distances, set.size() * sizeof(float));
  }

  std::uint32_t m3c2(PointSet& set, PointSet& reference, const M3c2Scales& scales, float* changes, float* levels,
                     const Progress& progress) override {
    if (!prepare(set, reference, {changes, levels}, progress)) return 0;
    build_tree(device_, set.storage(), progress);
    const Points& points = set.storage().points;
    // No offset is longer than the clouds, and a greater gain keeps more of its digits.
    const float normal_gain = gain_for(std::min(scales.normal_radius, span_of({&set})));
    const double reach = std::min(scales.reach, span_of({&set, &reference}));
    const float sphere = inclusive(scales.normal_radius);
    const std::uint32_t most = device_.is_gpu() ? 1U << 22 : core_count() << 15;
    const Scratch<Core> cores(device_.arena(), std::min(most, set.size()));
    in_slices(device_, set.size(), most, progress, [&](std::uint32_t first, std::uint32_t size) {
      with_tree(set, [&]<class T>(const Tree<T>& tree) {
        for_each_packet(device_, size, FitNormals<T>{tree, first, sphere * sphere, normal_gain, cores.data()});
      });
      for (const bool is_own : {false, true}) {
        with_tree(is_own ? set : reference, [&]<class T>(const Tree<T>& tree) {
          for_each_packet(device_, size,
                          SumCylinders<T>{tree, points, first, is_own, inclusive(scales.cylinder_radius),
                                          inclusive(reach), gain_for(reach), cores.data()});
        });
      }
      for_each_index(device_, size, WriteChange{points, first, cores.data(), changes, levels});
    });
    const Scratch<std::uint32_t> significant(device_.arena(), 1);
    reduce_indices(device_, set.size(), IsSignificant{changes, levels}, 0U, cuda::std::plus<>{}, significant.data());
    return device_.download(significant.data());
  }

  /// Returns whether there is anything to search.
  bool prepare(PointSet& set, PointSet& reference, std::initializer_list<float*> results, const Progress& progress) {
    if (set.size() == 0 || reference.size() == 0) {
      for (float* values : results) device_.fill(values, 0xFF, set.size() * sizeof(float));
      return false;
    }
    build_tree(device_, reference.storage(), progress);
    return true;
  }

  template <class Function>
  static void with_tree(const PointSet& set, Function function) {
    visit_coordinate(set.storage().points.type, [&](auto zero) { function(Tree<decltype(zero)>(set.storage())); });
  }

  /// The diagonal of the box around them.
  double span_of(std::initializer_list<const PointSet*> sets) {
    Box<double> whole{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
    for (const PointSet* set : sets) {
      with_tree(*set, [&](const auto& tree) {
        const auto box = device_.download(tree.nodes).box;
        for (std::size_t axis = 0; axis < 3; ++axis) {
          whole.min[axis] = std::min(whole.min[axis], tree.points.value(box.min[axis], axis));
          whole.max[axis] = std::max(whole.max[axis], tree.points.value(box.max[axis], axis));
        }
      });
    }
    return std::sqrt(squared_distance(whole.min, whole.max));
  }
};

}  // namespace

template <>
std::unique_ptr<Comparing> make_algorithms<Comparing, this_system>(Device& device) {
  return std::make_unique<ThrustComparing>(device);
}

}  // namespace cloudsieve

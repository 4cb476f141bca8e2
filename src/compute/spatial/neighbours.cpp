#include "compute/spatial/neighbours.hpp"

#include "compute/spatial/nearest.hpp"

namespace cloudsieve {
namespace {

/// In steps of an integer grid. A point exactly R away stays within R whichever way its coordinates were rounded.
constexpr double radius_slack = 1e-5;

struct MeanDistance {
  float* means;

  template <class Nearest>
  DEVICE void operator()(std::uint32_t place, const Nearest& nearest) const {
    double sum = 0;
    for (int rank = 1; rank < nearest.size(); ++rank) sum += std::sqrt(nearest.squared_distance(rank));
    means[place] = static_cast<float>(sum / std::max(nearest.size() - 1, 1));
  }
};

template <class T>
struct CountWithin {
  /// A smaller node is seldom wholly within the radius.
  static constexpr std::uint32_t large_node = 4 * leaf_points;

  Tree<T> tree;
  double squared_radius;
  float surely_in;
  float surely_out;
  std::uint32_t cap;
  std::uint32_t* counts;
  std::uint32_t first = 0;

  DEVICE void operator()(std::uint32_t i) const {
    using Counts = Lanes<std::int32_t>;
    const std::uint32_t last = tree.points.count - 1;
    const PacketProbe<T> probe = probe_packet(tree, first + i);
    // Each point finds itself too.
    Counts count = Counts{} - 1;
    const auto add = [&](auto holds, std::uint32_t points) {
      count += holds ? Counts{} + static_cast<std::int32_t>(points) : Counts{};
    };
    const auto is_wanted = [&](const Node<T>& node) {
      const auto touches = (probe.to(node.box) <= surely_out) & (count < static_cast<std::int32_t>(cap));
      if (!any_in_packet(touches)) return false;
      if (node.size < large_node || any_in_packet(touches & (probe.to_far_corner(node.box) >= surely_in))) return true;
      add(touches, node.size);
      return false;
    };

    typename OutwardWalk<T>::Stack waiting;
    OutwardWalk<T> walk(tree.nodes, std::min((first + i) / packet_points * packet_points, last), waiting);
    for (Node<T> leaf; walk.next(is_wanted, leaf);) {
      for (const Stored<T>*point = &tree[leaf.first], *end = point + leaf.size; point < end; ++point) {
        Lanes<float> distance = probe.to(*point);
        add(distance < surely_in, 1);
        if (!any_lane((distance >= surely_in) & (distance <= surely_out))) continue;
        for (std::uint32_t lane = 0; lane < thread_lanes; ++lane) {
          if (lane_of(distance, lane) < surely_in) continue;
          const Position from = tree.points.position(tree[std::min(first + i + lane, last)]);
          if (squared_distance(from, tree.points.position(*point)) <= squared_radius) ++lane_of(count, lane);
        }
      }
    }
    for (std::uint32_t lane = 0; lane < thread_lanes && first + i + lane <= last; ++lane)
      counts[tree.points.place(first + i + lane)] = std::min<std::uint32_t>(lane_of(count, lane), cap);
  }
};

struct HeightAbove {
  const std::uint8_t* is_ground;
  float* heights;

  [[nodiscard]] DEVICE bool asks(std::uint32_t place) const { return is_ground[place] == 0; }
  template <class Nearest>
  DEVICE void operator()(std::uint32_t place, const Nearest& ground) const {
    heights[place] = static_cast<float>(ground.from()[2] - ground.position(0)[2]);
  }
};

struct IsFlagged {
  Points points;
  const std::uint8_t* flags;
  HOST_DEVICE std::uint32_t operator()(std::uint32_t point) const { return flags[points.place(point)]; }
};

struct CopyFlagged {
  IsFlagged is_flagged;
  std::uint32_t* copied;
  std::byte* coordinates;

  HOST_DEVICE void operator()(std::uint32_t point) const {
    if (is_flagged(point) == 0) return;
    const Points& points = is_flagged.points;
    const std::uint32_t to = add_to(copied, 1U);
    if (points.type == ScalarType::float64) {
      reinterpret_cast<Stored<double>*>(coordinates)[to] = points.stored<double>(point);
    } else {
      reinterpret_cast<Stored<std::uint32_t>*>(coordinates)[to] = points.stored<std::uint32_t>(point);
    }
  }
};

struct ThrustNeighbours final : Neighbours {
  using Neighbours::Neighbours;

  void mean_distances(PointSet& set, int k, float* distances, const Progress& progress) override {
    for_each_neighbourhood(device_, set.storage(), k, progress, MeanDistance{distances});
  }

  void count_within(PointSet& set, double radius, std::uint32_t* counts, const Progress& progress,
                    std::uint32_t cap) override {
    if (set.size() == 0) return;
    PointSet::Storage& storage = set.storage();
    build_tree(device_, storage, progress);
    if (const Encoding& grid = storage.encodings[0]; !is_float(grid.type)) radius += radius_slack * grid.scale;
    const double squared = radius * radius;
    const double rough = squared + Probe<float>::floor;
    const auto surely_in = static_cast<float>(std::min(rough / storage.points.margin, 1e38));
    const float surely_out = rough < 1e38 ? static_cast<float>(rough * storage.points.margin) : HUGE_VALF;
    visit_coordinate(storage.points.type, [&](auto zero) {
      using T = decltype(zero);
      CountWithin<T> count{Tree<T>(storage), squared, surely_in, surely_out, std::min(cap, set.size()), counts};
      in_slices(device_, set.size(), ~0U, progress, [&](std::uint32_t first, std::uint32_t size) {
        count.first = first;
        for_each_packet(device_, size, count);
      });
    });
  }

  bool heights_above(PointSet& set, const std::uint8_t* is_ground, float* heights, const Progress& progress) override {
    PointSet::Storage ground = flagged(set.storage().points, is_ground);
    if (ground.points.count == 0) return false;
    device_.fill(heights, 0, set.size() * sizeof(float));
    for_each_nearest<1, 2>(device_, ground, set.storage(), progress, HeightAbove{is_ground, heights});
    return true;
  }

  /// In no order.
  PointSet::Storage flagged(const Points& points, const std::uint8_t* flags) {
    const Scratch<std::uint32_t> count(device_.arena(), 1);
    reduce_indices(device_, points.count, IsFlagged{points, flags}, 0U, cuda::std::plus<>{}, count.data());
    PointSet::Storage subset{points};
    subset.points.count = device_.download(count.data());
    subset.coordinates = device_.allocate((subset.points.count + std::size_t{1}) * 3 * size_of(points.type));
    subset.points.coordinates = subset.coordinates.get();
    subset.points.places = nullptr;
    device_.fill(count.data(), 0, sizeof(std::uint32_t));
    for_each_index(device_, points.count, CopyFlagged{{points, flags}, count.data(), subset.coordinates.get()});
    return subset;
  }
};

}  // namespace

template <>
std::unique_ptr<Neighbours> make_algorithms<Neighbours, this_system>(Device& device) {
  return std::make_unique<ThrustNeighbours>(device);
}

}  // namespace cloudsieve

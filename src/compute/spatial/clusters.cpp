// A node of the index whose diagonal is within the radius is a clique: all its points are linked. They are joined
// before the search, which then needs one link to a clique and no more, so its time does not grow with the density.

#include "compute/spatial/clusters.hpp"

#include "compute/sorting.hpp"
#include "compute/spatial/forest.hpp"
#include "compute/spatial/radius.hpp"
#include "compute/spatial/slices.hpp"

namespace cloudsieve {
namespace {

template <class T>
DEVICE bool is_one_spot(const Box<T>& box) {
  return box.min[0] == box.max[0] && box.min[1] == box.max[1] && box.min[2] == box.max[2];
}

template <class T>
DEVICE bool is_clique(const Tree<T>& tree, const Box<T>& box, const Radius& radius) {
  return is_one_spot(box) || Probe<T>{box.min, tree.scale}.to(box.max) < radius.surely_in;
}

/// Makes a point's parent the first point of the largest clique that it is in, or else itself.
template <class T>
struct JoinCliques {
  Tree<T> tree;
  Radius radius;
  Forest forest;

  DEVICE void operator()(std::uint32_t point) const {
    std::uint32_t begin = 0;
    for (Node<T> node = tree.nodes[0]; !is_clique(tree, node.box, radius);) {
      if (node.is_leaf()) {
        begin = point;
        break;
      }
      const std::uint32_t middle = begin + tree.nodes[node.first].size;
      if (point >= middle) begin = middle;
      node = tree.nodes[node.first + (point >= middle ? 1 : 0)];
    }
    forest.parents[point] = begin;
  }
};

/// Joins each point of a packet to those within the radius that come before it in the index.
template <class T>
struct JoinNeighbours {
  using Numbers = Lanes<std::int32_t>;

  struct Visit {
    std::uint32_t node;
    std::uint32_t begin;  ///< Its first point.
  };

  Tree<T> tree;
  Radius radius;
  Forest forest;
  std::uint32_t first = 0;

  DEVICE void operator()(std::uint32_t i) const {
    const PacketProbe<T> probe = probe_packet(tree, first + i);
    Numbers own{};
    Numbers roots{};
    for (std::uint32_t lane = 0; lane < thread_lanes; ++lane) {
      const std::uint32_t point = std::min(first + i + lane, tree.points.count - 1);
      // A duplicate has the links of the point before it, and searches as if nothing came before it.
      const bool repeats = point > 0 && is_one_spot<T>({tree[point - 1], tree[point]});
      lane_of(own, lane) = repeats ? 0 : static_cast<std::int32_t>(point);
      lane_of(roots, lane) =
          static_cast<std::int32_t>(repeats ? forest.join(point - 1, point) : forest.parent_of(point));
    }
    std::array<Visit, max_tree_depth> waiting;
    std::uint32_t depth = 0;
    for (waiting[depth++] = {0, 0}; depth > 0;) {
      const auto [start, begin] = waiting[--depth];
      for (Node<T> node = tree.nodes[start]; is_wanted(node.box, begin, probe, own, roots);) {
        if (node.is_leaf()) {
          for (std::uint32_t point = begin; point < begin + node.size; ++point) offer(point, probe, own, roots);
          break;
        }
        const std::uint32_t left = node.first;
        node = tree.nodes[left];
        waiting[depth++] = {left + 1, begin + node.size};
      }
    }
  }

 private:
  [[nodiscard]] DEVICE bool is_within(std::int32_t point, const Box<T>& box) const {
    const Stored<T> from = tree[point];
    Stored<T> nearest{};
    for (std::size_t axis = 0; axis < 3; ++axis)
      nearest[axis] = std::min(std::max(from[axis], box.min[axis]), box.max[axis]);
    return squared_distance(tree.points.position(from), tree.points.position(nearest)) <= radius.squared;
  }

  /// Which lanes' points are after `begin` and within the radius of the box, which is `distance` away.
  [[nodiscard]] DEVICE Numbers reaching(const Box<T>& box, Lanes<float> distance, std::uint32_t begin,
                                        Numbers own) const {
    Numbers reaches = (distance <= radius.surely_out) & (own > static_cast<std::int32_t>(begin));
    if (!any_lane(reaches & (distance >= radius.surely_in))) return reaches;
    for (std::uint32_t lane = 0; lane < thread_lanes; ++lane) {
      if (lane_of(distance, lane) >= radius.surely_in && !is_within(lane_of(own, lane), box))
        lane_of(reaches, lane) = 0;
    }
    return reaches;
  }

  DEVICE bool is_wanted(const Box<T>& box, std::uint32_t begin, const PacketProbe<T>& probe, Numbers own,
                        Numbers& roots) const {
    const Numbers reaches = reaching(box, probe.to(box), begin, own);
    if (!any_in_packet(reaches)) return false;
    if (!is_clique(tree, box, radius)) return true;
    const auto theirs = static_cast<std::int32_t>(forest.root_of(begin));
    if (any_lane(reaches & (roots != theirs))) {
      for (std::uint32_t lane = 0; lane < thread_lanes; ++lane)
        lane_of(roots, lane) = static_cast<std::int32_t>(forest.root_of(lane_of(roots, lane)));
    }
    return any_in_packet(reaches & (roots != theirs));
  }

  DEVICE void offer(std::uint32_t point, const PacketProbe<T>& probe, Numbers own, Numbers& roots) const {
    const Stored<T> stored = tree[point];
    const Numbers reaches = reaching({stored, stored}, probe.to(stored), point, own);
    if (!any_lane(reaches)) return;
    const std::uint32_t theirs = forest.parent_of(point);
    Numbers is_apart = reaches & (roots != static_cast<std::int32_t>(theirs));
    if (!any_lane(is_apart)) return;
    for (std::uint32_t lane = 0; lane < thread_lanes; ++lane) {
      if (lane_of(is_apart, lane) != 0)
        lane_of(roots, lane) = static_cast<std::int32_t>(forest.join(lane_of(roots, lane), point));
    }
  }
};

/// A set has fewer than 2^31 points, so a root's entry in the forest can hold its rank instead.
constexpr std::uint32_t is_rank = 1U << 31;

/// Each group's size and earliest point, at its root. The array of earliest points starts as all ones.
struct Tally {
  Points points;
  Forest forest;
  const std::uint32_t* file_order;
  std::uint32_t* sizes;
  std::uint32_t* earliest;
  std::uint32_t* roots;  ///< In no order.
  std::uint32_t* root_count;
  /// Neighbours in the index mostly share a group, and a huge one must not take an atomic for each of its points. A
  /// small set needs more threads than that would give it, to occupy a GPU.
  std::uint32_t share = this_system == System::cuda && points.count < 1U << 18 ? 2 : 16;

  DEVICE void add(std::uint32_t root, std::uint32_t size, std::uint32_t first) const {
    add_to(sizes + root, size);
    lower_to(earliest + root, first);
  }

  DEVICE void operator()(std::uint32_t item) const {
    std::uint32_t run_root = 0;
    std::uint32_t size = 0;
    std::uint32_t first = ~0U;
    for (std::uint32_t point = item * share; point < std::min(item * share + share, points.count); ++point) {
      const std::uint32_t root = size > 0 && forest.parent_of(point) == run_root ? run_root : forest.root_of(point);
      if (root == point) roots[add_to(root_count, 1U)] = root;
      forest.set_parent(point, root);
      if (size > 0 && root != run_root) add(run_root, std::exchange(size, 0), std::exchange(first, ~0U));
      run_root = root;
      ++size;
      first = std::min(first, file_order != nullptr ? file_order[points.place(point)] : points.place(point));
    }
    add(run_root, size, first);
  }
};

struct RankCode {
  const std::uint32_t* roots;
  const std::uint32_t* sizes;
  const std::uint32_t* earliest;

  HOST_DEVICE std::uint64_t operator()(std::uint32_t group) const {
    return std::uint64_t{~sizes[roots[group]]} << 32 | earliest[roots[group]];
  }
};

struct ThrustClusters final : Clusters {
  using Clusters::Clusters;

  void join(PointSet::Storage& set, double length, Forest forest, const Progress& progress) {
    const Radius radius(set, length);
    visit_coordinate(set.points.type, [&](auto zero) {
      using T = decltype(zero);
      for_each_index(device_, set.points.count, JoinCliques<T>{Tree<T>(set), radius, forest});
      JoinNeighbours<T> neighbours{Tree<T>(set), radius, forest};
      in_slices(device_, set.points.count, ~0U, progress, [&](std::uint32_t first, std::uint32_t size) {
        neighbours.first = first;
        for_each_packet(device_, size, neighbours);
      });
    });
  }

  /// Gives each root its rank, and writes the size of each rank over `tally.roots`.
  std::vector<GroupsOfSize> rank(const Tally& tally) {
    const std::uint32_t groups = device_.download(tally.root_count);
    const Scratch<std::uint32_t> ordered(device_.arena(), groups);
    order_by_code(device_, 0, groups, RankCode{tally.roots, tally.sizes, tally.earliest}, ordered.data());
    for_each_index(device_, groups, [=, order = ordered.data()] DEVICE(std::uint32_t i) {
      const std::uint32_t root = tally.roots[order[i]];
      tally.forest.parents[root] = is_rank | i;
      order[i] = tally.sizes[root];
    });
    device_.copy(tally.roots, ordered.data(), groups * sizeof(std::uint32_t));

    // So many different sizes would take more points than there are.
    std::vector<GroupsOfSize> runs(static_cast<std::size_t>(std::sqrt(2.0 * tally.points.count)) + 1);
    const Scratch<GroupsOfSize> found = to_device<GroupsOfSize>(device_, runs);
    device_.fill(tally.root_count, 0, sizeof(std::uint32_t));
    for_each_index(device_, groups, [=, sizes = tally.roots, out = found.data()] DEVICE(std::uint32_t i) {
      if (i + 1 == groups || sizes[i + 1] != sizes[i]) out[add_to(tally.root_count, 1U)] = {sizes[i], i + 1};
    });
    device_.download(runs.data(), found.data(), runs.size() * sizeof(GroupsOfSize));
    std::erase_if(runs, [](const GroupsOfSize& run) { return run.size == 0; });
    std::sort(runs.begin(), runs.end(), [](const GroupsOfSize& a, const GroupsOfSize& b) { return a.size > b.size; });
    return runs;
  }

  std::vector<GroupsOfSize> find(PointSet& set, double radius, const std::uint32_t* file_order, std::uint32_t* sizes,
                                 std::uint32_t* ranks, const Progress& progress) override {
    const std::uint32_t count = set.size();
    if (count == 0) return {};
    build_tree(device_, set.storage(), progress);
    const Points points = set.storage().points;
    const Scratch<std::uint32_t> room(device_.arena(), std::size_t{2} * count + 1);
    const Forest forest{room.data()};
    join(set.storage(), radius, forest, progress);

    // The outputs serve for the tally, until it has been ranked.
    const Tally tally{
        points, forest, file_order, sizes, ranks, room.data() + count, room.data() + 2 * std::size_t{count}};
    device_.fill(tally.sizes, 0, count * sizeof(std::uint32_t));
    device_.fill(tally.earliest, 0xFF, count * sizeof(std::uint32_t));
    device_.fill(tally.root_count, 0, sizeof(std::uint32_t));
    for_each_index(device_, (count + tally.share - 1) / tally.share, tally);
    std::vector<GroupsOfSize> runs = rank(tally);
    for_each_index(device_, count, [=, size_of_rank = tally.roots] DEVICE(std::uint32_t point) {
      std::uint32_t entry = forest.parents[point];
      while ((entry & is_rank) == 0) entry = forest.parents[entry];
      sizes[points.place(point)] = size_of_rank[entry ^ is_rank];
      ranks[points.place(point)] = (entry ^ is_rank) + 1;
    });
    device_.wait();
    return runs;
  }

  void number(const ColumnView& ranks, std::uint32_t blocks, std::uint32_t skipped, std::uint32_t count,
              const ColumnView& numbers) override {
    for_each_index(device_, std::uint64_t{blocks} * block_groups, [=] DEVICE(std::uint32_t group) {
      using Words = Group<std::uint32_t>;
      Words words = load(reinterpret_cast<const Words*>(&ranks.at<std::uint32_t>(group * group_points)));
      for (std::uint32_t& word : words) word = word - skipped - 1 < count ? word - skipped - 1 : ~0U;
      *reinterpret_cast<Words*>(&numbers.at<std::uint32_t>(group * group_points)) = words;
    });
  }
};

}  // namespace

template <>
std::unique_ptr<Clusters> make_algorithms<Clusters, this_system>(Device& device) {
  return std::make_unique<ThrustClusters>(device);
}

}  // namespace cloudsieve

#include "compute/spatial/neighbours.hpp"

#include "compute/spatial/searches.hpp"

namespace cloudsieve {
namespace {

/// Long enough to fill the device, and short enough to be cancelled soon and to stay under a display's watchdog.
constexpr std::uint32_t slice_points = this_system == System::cuda ? 1U << 23 : 1U << 17;
/// In steps of an integer grid. A point exactly R away stays within R whichever way its coordinates were rounded.
constexpr double radius_slack = 1e-5;

template <class Search>
struct Answer {
  Search search;
  TreeView tree;
  std::uint32_t* results;
  std::uint32_t cap;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    results[tree.points[i].point] = std::min(search(tree.points[i]), cap);
  }
};

struct AnswerHeight {
  HeightAbove search;
  const ListedPoint* points;
  const std::uint8_t* is_ground;
  float* heights;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    heights[i] = is_ground[i] != 0 ? 0 : std::bit_cast<float>(search(points[i]));
  }
};

template <class Function>
struct From {
  std::uint32_t first;
  Function function;
  HOST_DEVICE void operator()(std::uint32_t i) const { function(first + i); }
};

struct ThrustNeighbours final : Neighbours {
  using Neighbours::Neighbours;

  void pause(const Progress& progress, double fraction) {
    device_.wait();
    if (progress) progress(fraction);
  }

  PointTree index(PointList list, bool flat, const Progress& progress) {
    return {device_, list, flat, [&] { pause(progress, 0); }};
  }

  template <class Function>
  void in_slices(std::uint32_t count, Function function, const Progress& progress) {
    for (std::uint32_t first = 0; first < count; first += slice_points) {
      pause(progress, static_cast<double>(first) / count);
      for_each_unevenly(device_, std::min(slice_points, count - first), From<Function>{first, function});
    }
    pause(progress, 1);
  }

  void mean_distances(PointSet& set, int k, float* distances, const Progress& progress) override {
    if (set.size() < 2) {
      device_.fill(distances, 0, set.size() * sizeof(float));
      pause(progress, 1);
      return;
    }
    k = static_cast<int>(std::min<std::uint32_t>(k, set.size() - 1));
    const PointTree owner = index({set.storage().points(), set.size()}, false, progress);
    const TreeView tree = owner.view();
    auto* bits = reinterpret_cast<std::uint32_t*>(distances);
    if (k <= 8) {
      in_slices(set.size(), Answer<MeanDistance<9>>{{tree, k}, tree, bits, ~0U}, progress);
    } else {
      in_slices(set.size(), Answer<MeanDistance<max_neighbours + 1>>{{tree, k}, tree, bits, ~0U}, progress);
    }
  }

  void count_within(PointSet& set, double radius, std::uint32_t* counts, const Progress& progress,
                    std::uint32_t cap) override {
    if (set.size() == 0) return;
    radius += radius_slack * set.storage().grid_step;
    const PointTree tree = index({set.storage().points(), set.size()}, false, progress);
    in_slices(set.size(), Answer<CountWithin>{{tree.view(), radius * radius}, tree.view(), counts, cap}, progress);
  }

  bool heights_above(PointSet& set, const std::uint8_t* is_ground, float* heights, const Progress& progress) override {
    const ListedPoint* points = set.storage().points();
    // Their order is of no account, since the tree sorts them.
    const Scratch<ListedPoint> ground(device_.arena(), set.size());
    const Scratch<std::uint32_t> found(device_.arena(), 1);
    device_.fill(found.data(), 0, sizeof(std::uint32_t));
    for_each_index(device_, set.size(), [=, ground = ground.data(), found = found.data()] DEVICE(std::uint32_t i) {
      if (is_ground[i] != 0) ground[add_to(found, 1U)] = points[i];
    });
    const std::uint32_t count = device_.download(found.data());
    if (count == 0) return false;
    const PointTree tree = index({ground.data(), count}, true, progress);
    in_slices(set.size(), AnswerHeight{{tree.view()}, points, is_ground, heights}, progress);
    return true;
  }
};

}  // namespace

template <>
std::unique_ptr<Neighbours> make_algorithms<Neighbours, this_system>(Device& device) {
  return std::make_unique<ThrustNeighbours>(device);
}

}  // namespace cloudsieve

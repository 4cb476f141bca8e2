#include "compute/neighbours.hpp"

#include "compute/searches.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace cloudsieve {
namespace {

/// Thrust counts in 32 bits here, and the voxels' table has half as many slots again as there are points.
constexpr std::uint32_t max_listed_points = 0x7FFF'FFFF;
/// Long enough to fill the device, and short enough to be cancelled soon and to stay under a display's watchdog.
constexpr std::uint32_t slice_points = this_system == System::cuda ? 1U << 23 : 1U << 17;
constexpr std::uint32_t free_slot = ~0U;

template <class Search>
struct Answer {
  Search search;
  const ListedPoint* from;
  ListedPoint* to;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    ListedPoint point = from[i];
    point.tag = search(point);
    to[i] = point;
  }
};

/// Cells are kept as doubles, so there is no limit to their number.
struct Voxel {
  Position cell;
  double from_centre = 0;

  HOST_DEVICE Voxel(const Position& position, double size) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      // Adding 0 makes one zero of the two.
      cell[axis] = std::floor(position[axis] / size) + 0.0;
      const double offset = position[axis] - (cell[axis] + 0.5) * size;
      from_centre += offset * offset;
    }
  }

  [[nodiscard]] HOST_DEVICE bool shares_cell(const Voxel& other) const {
    return cell[0] == other.cell[0] && cell[1] == other.cell[1] && cell[2] == other.cell[2];
  }
  [[nodiscard]] HOST_DEVICE std::uint32_t hash() const {
    std::uint64_t bits = 0;
    for (const double index : cell) {
      bits ^= std::bit_cast<std::uint64_t>(index);
      bits = (bits ^ bits >> 32) * 0x9E37'79B9'7F4A'7C15;
      bits ^= bits >> 29;
    }
    return bits * 0xD6E8'FEB8'6659'FD93 >> 32;
  }
};

/// A hash table whose slots hold only each cell's best point so far, which also says what cell the slot is for.
struct ClaimCell {
  const ListedPoint* points;
  double size;
  std::uint32_t* table;
  std::uint32_t slots;
  std::uint32_t* slot_of;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    const ListedPoint point = points[i];
    const Voxel mine(point.position, size);
    auto slot = static_cast<std::uint32_t>(std::uint64_t{mine.hash()} * slots >> 32);
    for (std::uint32_t holder = replace_if(table + slot, free_slot, i); holder != free_slot;) {
      const ListedPoint rival = points[holder];
      const Voxel theirs(rival.position, size);
      if (!mine.shares_cell(theirs)) {
        slot = slot + 1 < slots ? slot + 1 : 0;
        holder = replace_if(table + slot, free_slot, i);
        continue;
      }
      const bool wins =
          mine.from_centre < theirs.from_centre || (mine.from_centre == theirs.from_centre && point.tag < rival.tag);
      const std::uint32_t expected = holder;
      if (wins) holder = replace_if(table + slot, expected, i);
      if (holder == expected) break;
    }
    slot_of[i] = slot;
  }
};

/// Offsets from the cell's chosen point in 2^-31 of a cell, whose sums do not depend on their order; and the count.
using CellSums = std::array<std::uint64_t, 4>;
constexpr double centroid_units = 0x1p31;

struct ThrustNeighbours final : Neighbours {
  using Neighbours::Neighbours;

  void pause(const Progress& progress, double fraction) {
    device_.wait();
    if (progress) progress(fraction);
  }

  static void check_size(List list) {
    if (list.count > max_listed_points)
      throw Error("a neighbour step takes at most {} points", with_commas(max_listed_points));
  }

  PointTree index(List list, bool flat, const Progress& progress) {
    check_size(list);
    return {device_, list, flat, [&] { pause(progress, 0); }};
  }

  template <class Search>
  void answer(const ListedPoint* from, List list, Search search, const Progress& progress) {
    for (std::uint32_t first = 0; first < list.count; first += slice_points) {
      pause(progress, static_cast<double>(first) / list.count);
      for_each_unevenly(device_, std::min(slice_points, list.count - first),
                        Answer<Search>{search, from + first, list.points + first});
    }
    pause(progress, 1);
  }

  void mean_distances(List list, int k, const Progress& progress) override {
    if (list.count < 2) {
      if (list.count == 1) device_.fill(&list.points->tag, 0, sizeof list.points->tag);
      pause(progress, 1);
      return;
    }
    k = static_cast<int>(std::min<std::uint32_t>(k, list.count - 1));
    const PointTree owner = index(list, false, progress);
    const TreeView tree = owner.view();
    if (k <= 8) {
      answer(tree.points, list, MeanDistance<9>{tree, k}, progress);
    } else {
      answer(tree.points, list, MeanDistance<max_neighbours + 1>{tree, k}, progress);
    }
  }

  void count_within(List list, double radius, const Progress& progress) override {
    if (list.count == 0) return;
    const PointTree tree = index(list, false, progress);
    answer(tree.view().points, list, CountWithin{tree.view(), radius * radius}, progress);
  }

  bool heights_above(List list, const Progress& progress) override {
    check_size(list);
    // Their order is of no account, since the tree sorts them.
    const Scratch<ListedPoint> ground(device_.arena(), list.count);
    const Scratch<std::uint32_t> found(device_.arena(), 1);
    device_.fill(found.data(), 0, sizeof(std::uint32_t));
    for_each_index(device_, list.count, [list, ground = ground.data(), found = found.data()] DEVICE(std::uint32_t i) {
      if (list.points[i].tag == 1) ground[add_to(found, 1U)] = list.points[i];
    });
    const std::uint32_t count = device_.download(found.data());
    if (count == 0) return false;
    const PointTree tree = index({ground.data(), count}, true, progress);
    answer(list.points, list, HeightAbove{tree.view()}, progress);
    return true;
  }

  void pick_voxels(List list, double size, bool centroid, const Progress& progress) override {
    check_size(list);
    ListedPoint* points = list.points;
    const std::uint32_t slots = list.count + list.count / 2 + 1;
    const Scratch<std::uint32_t> cells(device_.arena(), slots);
    const Scratch<std::uint32_t> slot_of(device_.arena(), list.count);
    device_.fill(cells.data(), 0xFF, slots * sizeof(std::uint32_t));
    for_each_index(device_, list.count, ClaimCell{points, size, cells.data(), slots, slot_of.data()});
    pause(progress, 0.8);

    const Scratch<CellSums> cell_sums(device_.arena(), centroid ? list.count : 0);
    CellSums* sums = centroid ? cell_sums.data() : nullptr;
    if (centroid) device_.fill(sums, 0, list.count * sizeof(CellSums));
    for_each_index(device_, list.count, [=, table = cells.data(), slot = slot_of.data()] DEVICE(std::uint32_t i) {
      const std::uint32_t chosen = table[slot[i]];
      points[i].tag = chosen == i ? 1 : 0;
      if (sums == nullptr) return;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double units =
            std::rint((points[i].position[axis] - points[chosen].position[axis]) / size * centroid_units);
        add_to(&sums[chosen][axis], static_cast<std::uint64_t>(static_cast<std::int64_t>(units)));
      }
      add_to(&sums[chosen][3], std::uint64_t{1});
    });
    for_each_index(device_, centroid ? list.count : 0, [=] DEVICE(std::uint32_t i) {
      for (std::size_t axis = 0; axis < 3 && points[i].tag == 1; ++axis) {
        const auto sum = static_cast<double>(static_cast<std::int64_t>(sums[i][axis]));
        points[i].position[axis] += sum / static_cast<double>(sums[i][3]) / centroid_units * size;
      }
    });
    pause(progress, 1);
  }
};

}  // namespace

template <>
std::unique_ptr<Neighbours> make_algorithms<Neighbours, this_system>(Device& device) {
  return std::make_unique<ThrustNeighbours>(device);
}

}  // namespace cloudsieve

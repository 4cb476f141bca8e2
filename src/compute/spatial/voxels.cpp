#include "compute/spatial/voxels.hpp"

#include "compute/spatial/listing.hpp"
#include "compute/system.hpp"

namespace cloudsieve {
namespace {

using Position = std::array<double, 3>;
constexpr std::uint32_t free_slot = ~0U;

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
      const bool wins = mine.from_centre < theirs.from_centre ||
                        (mine.from_centre == theirs.from_centre && point.source < rival.source);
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

struct ThrustVoxels final : Voxels {
  using Voxels::Voxels;

  void pick_voxels(PointSet& set, double size, std::uint8_t* is_chosen, std::array<double*, 3> centroids,
                   const Progress& progress) override {
    const ListedPoint* points = set.storage().points();
    const std::uint32_t count = set.size();
    const bool centroid = centroids[0] != nullptr;
    const std::uint32_t slots = count + count / 2 + 1;
    const Scratch<std::uint32_t> cells(device_.arena(), slots);
    const Scratch<std::uint32_t> slot_of(device_.arena(), count);
    device_.fill(cells.data(), 0xFF, slots * sizeof(std::uint32_t));
    for_each_index(device_, count, ClaimCell{points, size, cells.data(), slots, slot_of.data()});
    device_.wait();
    if (progress) progress(0.8);

    const Scratch<CellSums> cell_sums(device_.arena(), centroid ? count : 0);
    CellSums* sums = centroid ? cell_sums.data() : nullptr;
    if (centroid) device_.fill(sums, 0, count * sizeof(CellSums));
    for_each_index(device_, count, [=, table = cells.data(), slot = slot_of.data()] DEVICE(std::uint32_t i) {
      const std::uint32_t chosen = table[slot[i]];
      is_chosen[i] = chosen == i ? 1 : 0;
      if (sums == nullptr) return;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double units =
            std::rint((points[i].position[axis] - points[chosen].position[axis]) / size * centroid_units);
        add_to(&sums[chosen][axis], static_cast<std::uint64_t>(static_cast<std::int64_t>(units)));
      }
      add_to(&sums[chosen][3], std::uint64_t{1});
    });
    for_each_index(device_, centroid ? count : 0, [=] DEVICE(std::uint32_t i) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        centroids[axis][i] = points[i].position[axis];
        if (is_chosen[i] == 0) continue;
        const auto sum = static_cast<double>(static_cast<std::int64_t>(sums[i][axis]));
        centroids[axis][i] += sum / static_cast<double>(sums[i][3]) / centroid_units * size;
      }
    });
    device_.wait();
    if (progress) progress(1);
  }
};

}  // namespace

template <>
std::unique_ptr<Voxels> make_algorithms<Voxels, this_system>(Device& device) {
  return std::make_unique<ThrustVoxels>(device);
}

}  // namespace cloudsieve

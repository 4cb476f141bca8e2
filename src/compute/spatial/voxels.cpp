#include "compute/spatial/voxels.hpp"

#include "compute/spatial/slices.hpp"
#include "compute/spatial/storage.hpp"
#include "compute/system.hpp"
#include "core/error.hpp"
#include "core/grid_axis.hpp"

namespace cloudsieve {
namespace {

constexpr std::uint32_t free_slot = ~0U;
constexpr std::uint32_t brick_cells = 32;
/// From a slot that is taken to the next to try: past the rest of its brick, and prime, so as to reach all.
constexpr std::uint32_t probe_step = 37;

using Grid = std::array<GridAxis, 3>;

/// Files mark missing coordinates with numbers such as 3e38. Each of those is a cell of its own.
constexpr double no_data = 1e30;

struct Voxel {
  Position cell{};
  double from_centre = 0;
  bool is_numbered = true;

  HOST_DEVICE Voxel(const Position& position, const Grid& grid) {
    UNROLL
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (!grid[axis].can_number(position[axis])) {
        cell[axis] = position[axis];
        is_numbered = is_numbered && std::abs(position[axis]) >= no_data;
        continue;
      }
      cell[axis] = grid[axis].cell(position[axis]);
      const double offset = position[axis] - grid[axis].centre(cell[axis]);
      from_centre += offset * offset;
    }
  }

  [[nodiscard]] HOST_DEVICE bool shares_cell(const Voxel& other) const {
    return cell[0] == other.cell[0] && cell[1] == other.cell[1] && cell[2] == other.cell[2];
  }
  /// The cells of a brick of 4 by 4 by 2 get slots side by side, so that the next point's is likely in the cache.
  [[nodiscard]] HOST_DEVICE std::uint32_t first_slot(std::uint32_t slots) const {
    std::uint64_t brick = 0;
    std::uint32_t within = 0;
    UNROLL
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const int bits = axis < 2 ? 2 : 1;
      const auto number = std::bit_cast<std::uint64_t>(cell[axis] + GridAxis::rounder);
      within = within << bits | (number & ((1U << bits) - 1));
      brick ^= number >> bits;
      brick = (brick ^ brick >> 32) * 0x9E37'79B9'7F4A'7C15;
      brick ^= brick >> 29;
    }
    return ((brick * 0xD6E8'FEB8'6659'FD93 >> 32) * (slots - brick_cells) >> 32) + within;
  }
};

/// A hash table whose slots hold only each cell's best point so far, which also says what cell the slot is for.
struct ClaimCell {
  Points points;
  Grid grid;
  const std::uint32_t* file_order;
  std::uint32_t* table;
  std::uint32_t slots;
  std::uint32_t* slot_of;
  std::uint32_t* unnumbered;
  std::uint32_t first = 0;

  [[nodiscard]] constexpr std::uint32_t in_file(std::uint32_t point) const {
    return file_order != nullptr ? file_order[points.place(point)] : points.place(point);
  }

  HOST_DEVICE void operator()(std::uint32_t i) const {
    const std::uint32_t point = first + i;
    const Voxel mine(points.position(point), grid);
    if (!mine.is_numbered) {
      replace_if(unnumbered, 0, 1);
      return;
    }
    std::uint32_t slot = mine.first_slot(slots);
    for (std::uint32_t holder = replace_if(table + slot, free_slot, point); holder != free_slot;) {
      const Voxel theirs(points.position(holder), grid);
      if (!mine.shares_cell(theirs)) {
        slot += slot + probe_step < slots ? probe_step : probe_step - slots;
        holder = replace_if(table + slot, free_slot, point);
        continue;
      }
      const bool wins = mine.from_centre < theirs.from_centre ||
                        (mine.from_centre == theirs.from_centre && in_file(point) < in_file(holder));
      const std::uint32_t expected = holder;
      if (wins) holder = replace_if(table + slot, expected, point);
      if (holder == expected) break;
    }
    slot_of[point] = slot;
  }
};

/// Offsets from the cell's chosen point in 2^-31 of a cell, whose sums do not depend on their order; and the count.
using CellSums = std::array<std::uint64_t, 4>;
constexpr double centroid_units = 0x1p31;

struct ThrustVoxels final : Voxels {
  using Voxels::Voxels;

  void pick_voxels(PointSet& set, double size, const std::uint32_t* file_order, std::uint8_t* is_chosen,
                   std::array<double*, 3> centroids, const Progress& progress) override {
    const Points points = set.storage().points;
    const std::uint32_t count = points.count;
    const auto& [x, y, z] = set.storage().encodings;
    const Grid grid{GridAxis(size, x), GridAxis(size, y), GridAxis(size, z)};
    const std::uint32_t slots = ((count + count / 2) / probe_step + 2) * probe_step + 1;
    const Scratch<std::uint32_t> cells(device_.arena(), slots);
    const Scratch<std::uint32_t> slot_of(device_.arena(), count);
    const Scratch<std::uint32_t> unnumbered(device_.arena(), 1);
    device_.fill(cells.data(), 0xFF, slots * sizeof(std::uint32_t));
    device_.fill(unnumbered.data(), 0, sizeof(std::uint32_t));
    ClaimCell claim{points, grid, file_order, cells.data(), slots, slot_of.data(), unnumbered.data()};
    in_slices(device_, count, ~0U, progress, [&](std::uint32_t first, std::uint32_t slice) {
      claim.first = first;
      for_each_index(device_, slice, claim);
    });
    if (device_.download(unnumbered.data()) != 0) {
      throw Error(
          "voxels of {} are too small to be numbered more than {:.3g} from the origin, where there are points; "
          "give a larger size",
          size, size * GridAxis::most_cells);
    }

    const bool centroid = centroids[0] != nullptr;
    const Scratch<CellSums> cell_sums(device_.arena(), centroid ? count : 0);
    CellSums* sums = centroid ? cell_sums.data() : nullptr;
    if (centroid) device_.fill(sums, 0, count * sizeof(CellSums));
    for_each_index(device_, count, [=, table = cells.data(), slot = slot_of.data()] DEVICE(std::uint32_t i) {
      const std::uint32_t chosen = table[slot[i]];
      is_chosen[points.place(i)] = chosen == i ? 1 : 0;
      if (sums == nullptr) return;
      const Position own = points.position(i);
      const Position origin = points.position(chosen);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double units = std::rint((own[axis] - origin[axis]) / size * centroid_units);
        add_to(&sums[chosen][axis], static_cast<std::uint64_t>(static_cast<std::int64_t>(units)));
      }
      add_to(&sums[chosen][3], std::uint64_t{1});
    });
    for_each_index(device_, centroid ? count : 0, [=] DEVICE(std::uint32_t i) {
      const std::uint32_t place = points.place(i);
      const Position own = points.position(i);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        centroids[axis][place] = own[axis];
        if (is_chosen[place] == 0) continue;
        const auto sum = static_cast<double>(static_cast<std::int64_t>(sums[i][axis]));
        centroids[axis][place] += sum / static_cast<double>(sums[i][3]) / centroid_units * size;
      }
    });
    device_.wait();
  }
};

}  // namespace

template <>
std::unique_ptr<Voxels> make_algorithms<Voxels, this_system>(Device& device) {
  return std::make_unique<ThrustVoxels>(device);
}

}  // namespace cloudsieve

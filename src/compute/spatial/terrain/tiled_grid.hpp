#pragma once

// A grid without bounds, of which only the tiles near points take memory. Only terrain.cpp includes this folder's
// headers, terrain.hpp apart.

#include <cuda/std/atomic>
#include <limits>

#include "compute/system.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE::terrain {

inline constexpr int tile_shift = 5;
inline constexpr int tile_side = 1 << tile_shift;
inline constexpr std::uint32_t tile_cells = tile_side * tile_side;
inline constexpr float no_height = std::numeric_limits<float>::quiet_NaN();

/// An index into a Raster. Tile 0 stands for all those that do not exist: it borders only on itself, and is never
/// written, so that no stencil needs to test for an edge.
using Cell = std::uint32_t;

/// A cell's column and row, counted from a corner so far off that both are positive.
struct Place {
  static constexpr std::int64_t origin = std::int64_t{1} << 35;

  std::int64_t x;
  std::int64_t y;

  [[nodiscard]] constexpr std::uint64_t tile() const { return (y >> tile_shift) << 32 | x >> tile_shift; }
  /// In the grid whose cells are 2^levels times as wide.
  [[nodiscard]] constexpr Place coarser(int levels = 1) const { return {x >> levels, y >> levels}; }
};

/// The tiles are numbered as they arrive, and no result depends on their numbers.
struct Grid {
  static constexpr std::uint64_t free_slot = ~std::uint64_t{0};

  std::uint64_t* slots;    ///< A hash table of Place::tile(),
  std::uint32_t* numbers;  ///< and the number of the tile in each slot.
  std::uint32_t last_slot;
  std::uint64_t* tiles;   ///< Place::tile(), by number.
  std::uint32_t* around;  ///< The numbers of the 3 by 3 tiles about each.
  std::uint32_t* added;
  std::uint32_t capacity;
  std::uint32_t count = 0;  ///< Without tile 0.

  [[nodiscard]] constexpr std::uint32_t first_slot(std::uint64_t tile) const {
    return ((tile ^ tile >> 21) * 0x9E37'79B9'7F4A'7C15 >> 32) & last_slot;
  }

  /// Past the capacity, it gives up.
  HOST_DEVICE void add(std::uint64_t tile) const {
    constexpr auto relaxed = cuda::std::memory_order_relaxed;
    for (std::uint32_t slot = first_slot(tile); slots[slot] != tile; slot = (slot + 1) & last_slot) {
      if (cuda::std::atomic_ref<std::uint32_t>(*added).load(relaxed) > capacity) return;
      std::uint64_t holder = free_slot;
      if (cuda::std::atomic_ref<std::uint64_t>(slots[slot]).compare_exchange_strong(holder, tile, relaxed)) {
        numbers[slot] = add_to(added, 1U) + 1;
        if (numbers[slot] <= capacity) tiles[numbers[slot]] = tile;
        return;
      }
      if (holder == tile) return;
    }
  }

  [[nodiscard]] constexpr std::uint32_t number_of(std::uint64_t tile) const {
    for (std::uint32_t slot = first_slot(tile); slots[slot] != free_slot; slot = (slot + 1) & last_slot) {
      if (slots[slot] == tile) return numbers[slot];
    }
    return 0;
  }

  [[nodiscard]] constexpr Cell cell_at(Place place) const {
    return number_of(place.tile()) * tile_cells + within_tile(place.x, place.y);
  }
  [[nodiscard]] constexpr Place place_of(Cell cell) const {
    const auto tile = static_cast<std::int64_t>(tiles[cell / tile_cells]);
    return {(tile & 0xFFFF'FFFF) * tile_side + cell % tile_side,
            (tile >> 32) * tile_side + cell / tile_side % tile_side};
  }
  /// At most a tile's side away.
  [[nodiscard]] constexpr Cell beside(Cell cell, int dx, int dy) const {
    const int x = static_cast<int>(cell % tile_side) + dx;
    const int y = static_cast<int>(cell / tile_side % tile_side) + dy;
    const int neighbour = 4 + 3 * (y >> tile_shift) + (x >> tile_shift);
    return around[cell / tile_cells * 9 + neighbour] * tile_cells + within_tile(x, y);
  }

  static constexpr Cell within_tile(std::int64_t x, std::int64_t y) {
    return static_cast<Cell>((y & (tile_side - 1)) * tile_side + (x & (tile_side - 1)));
  }
};

/// Owns a Grid's memory. Tiles are added to it on the device, and then it is closed.
class TiledGrid {
 public:
  TiledGrid(Device& device, std::uint32_t capacity)
      : slot_count_(std::bit_ceil(2 * capacity + 2)),
        wide_(device.arena(), slot_count_ + capacity + 1),
        narrow_(device.arena(), slot_count_ + 1 + 9 * (capacity + std::size_t{1})),
        grid_{.slots = wide_.data(),
              .numbers = narrow_.data(),
              .last_slot = slot_count_ - 1,
              .tiles = wide_.data() + slot_count_,
              .around = narrow_.data() + slot_count_ + 1,
              .added = narrow_.data() + slot_count_,
              .capacity = capacity} {
    device.fill(grid_.slots, 0xFF, slot_count_ * sizeof *grid_.slots);
    device.fill(grid_.added, 0, sizeof *grid_.added);
  }

  [[nodiscard]] const Grid& operator*() const { return grid_; }

  /// Returns false if there were too many.
  bool close(Device& device) {
    grid_.count = device.download(grid_.added);
    if (grid_.count > grid_.capacity) return false;
    for_each_index(device, 9 * (grid_.count + std::uint64_t{1}), [grid = grid_] DEVICE(std::uint32_t i) {
      const std::uint64_t row = i % 9 / 3 - std::uint64_t{1};
      grid.around[i] = i < 9 ? 0 : grid.number_of(grid.tiles[i / 9] + (row << 32) + i % 3 - 1);
    });
    return true;
  }

 private:
  std::uint32_t slot_count_;
  Scratch<std::uint64_t> wide_;
  Scratch<std::uint32_t> narrow_;
  Grid grid_;
};

template <int Run, class Function>
struct OnCell {
  Function function;
  DEVICE void operator()(std::uint32_t i) const { function(tile_cells + i * Run); }
};

/// Calls `function(cell)` for every cell of a grid, or with `Run` above 1, for the first of every so many.
template <int Run = 1, class Function>
void for_each_cell(Device& device, const Grid& grid, Function function) {
  for_each_index(device, std::uint64_t{grid.count} * tile_cells / Run, OnCell<Run, Function>{function});
}

/// A value for each cell. Those of tile 0 have every bit set, which in a float is a NaN; the rest start uninitialised.
template <class T>
class Raster {
 public:
  Raster(Device& device, const Grid& grid)
      : cells_((grid.count + std::size_t{1}) * tile_cells), values_(device.arena(), cells_) {
    device.fill(data(), 0xFF, tile_cells * sizeof(T));
  }

  [[nodiscard]] T* data() const { return values_.data(); }
  void fill(Device& device, std::uint8_t byte) const { device.fill(data(), byte, cells_ * sizeof(T)); }

 private:
  std::size_t cells_;
  Scratch<T> values_;
};

/// Zero, on the device.
inline Scratch<std::uint32_t> counter(Device& device) {
  Scratch<std::uint32_t> count(device.arena(), 1);
  device.fill(count.data(), 0, sizeof(std::uint32_t));
  return count;
}

/// A grid, and then the same with cells twice as wide, and so on.
using Pyramid = std::vector<TiledGrid>;

inline void add_levels(Device& device, Pyramid& pyramid, int levels) {
  for (int level = 0; level < levels; ++level) {
    const Grid fine = *pyramid.back();
    const Grid coarse = *pyramid.emplace_back(device, fine.count);
    for_each_cell<tile_cells>(device, fine,
                              [=] DEVICE(Cell cell) { coarse.add(fine.place_of(cell).coarser().tile()); });
    pyramid.back().close(device);
  }
}

/// The first of the 2 by 2 cells of `fine` that make up `cell` of the next coarser grid.
HOST_DEVICE inline Cell first_child(const Grid& fine, const Grid& coarse, Cell cell) {
  const Place place = coarse.place_of(cell);
  return fine.cell_at({2 * place.x, 2 * place.y});
}
constexpr Cell child(Cell first, int which) { return first + which / 2 * tile_side + which % 2; }

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE::terrain

#include "compute/tiles.hpp"

#include "compute/lanes.hpp"
#include "compute/projector.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {
namespace {

/// A warp's share of shared memory, or half of a core's first cache.
constexpr std::uint32_t max_cells = this_system == System::cuda ? 1024 : 4096;

/// A cell holds a point's depth, as the number of floats beyond the tile's nearest, above its place in the block. So 32
/// bits order points exactly as the image's 64 do, and shared memory has an atomic minimum for 32.
constexpr std::uint32_t empty_cell = ~0U;
constexpr std::uint32_t depth_levels = empty_cell / block_points;

/// The pixels that a block's points can fall on, all within the image.
struct alignas(16) Tile {
  std::uint16_t left = 0;
  std::uint16_t bottom = 0;
  std::uint16_t width = 0;
  std::uint16_t cells = 0;    ///< 0 for a block that is not drawn this way.
  std::uint32_t nearest = 0;  ///< The bits of a depth that no point is nearer than.
  std::uint32_t kept = 0;

  [[nodiscard]] HOST_DEVICE std::uint32_t cell_of(const ScreenPoint& point) const {
    const std::uint32_t cell = static_cast<std::uint32_t>(static_cast<int>(point.y)) * width +
                               static_cast<std::uint32_t>(static_cast<int>(point.x)) - (bottom * width + left);
    // Points that are not kept may be anywhere.
    return std::min<std::uint32_t>(cell, max_cells - 1);
  }
  [[nodiscard]] HOST_DEVICE std::uint32_t entry_of(const ScreenPoint& point, std::uint32_t place) const {
    return (std::bit_cast<std::uint32_t>(point.depth) - nearest) * block_points + place;
  }
  HOST_DEVICE void deliver(std::uint32_t block, std::uint32_t cell, std::uint32_t entry, int image_width,
                           std::uint64_t* image) const {
    if (entry == empty_cell) return;
    const std::uint64_t depth = nearest + entry / block_points;
    lower_to(image + (bottom + cell / width) * image_width + left + cell % width,
             depth << 32 | (block * block_points + entry % block_points));
  }
};

/// 1 / depth in perspective, correctly rounded for depths from `least_depth` to its inverse. On the GPU this is the
/// division's own sequence, less the branch for other numbers, which would stop the points' arithmetic from
/// overlapping.
constexpr float least_depth = 1e-30F;
template <bool Perspective>
struct QuickShrink {
  HOST_DEVICE float operator()(float depth) const {
    if (!Perspective) return 1;
#ifdef __CUDA_ARCH__
    float guess;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(depth));
    return __fmaf_rn(guess, __fmaf_rn(-depth, guess, 1), guess);
#else
    return 1 / depth;
#endif
  }
};

/// More than rounding can add to along(row) at two points of the box.
HOST_DEVICE float rounding_of(const OffsetBox& box, const Row& row) {
  float size = box.reach(row) + std::abs(row[3]);
  for (std::size_t axis = 0; axis < 3; ++axis) size += std::abs(row[axis] * box.centre[axis]);
  return 1e-6F * size;
}

/// Written so that a NaN or an overflow anywhere gives no tile.
HOST_DEVICE Tile tile_of(const OffsetBox& box, const Projection& view) {
  const float depth = along(view.depth, box.centre);
  const float depth_rounding = rounding_of(box, view.depth);
  const float nearest = depth - (box.reach(view.depth) + depth_rounding);
  const float farthest = depth + (box.reach(view.depth) + depth_rounding);
  const float shrink = view.perspective ? 1 / nearest : 1;
  if (!(nearest > view.near && nearest > least_depth && farthest < 1 / least_depth && view.point_size * shrink <= 1))
    return {};
  if (std::bit_cast<std::uint32_t>(farthest) - std::bit_cast<std::uint32_t>(nearest) >= depth_levels) return {};

  // The first pixel, and how many. In perspective, x - middle is along(row - middle * depth row) over the depth.
  const auto span_of = [&](Row row, int size) -> std::array<int, 2> {
    const float middle = along(row, box.centre) / (view.perspective ? depth : 1);
    const float slant = view.perspective ? middle : 0;
    const float rounding = rounding_of(box, row) + std::abs(slant) * depth_rounding;
    for (std::size_t axis = 0; axis < 3; ++axis) row[axis] -= slant * view.depth[axis];
    const float radius = (box.reach(row) + rounding) * shrink + 1e-6F * static_cast<float>(size);
    if (!(middle - radius >= 0 && middle + radius < static_cast<float>(std::min(size, 0xFFFF)) && radius < max_cells))
      return {};
    const auto first = static_cast<int>(middle - radius);
    return {first, static_cast<int>(middle + radius) - first + 1};
  };
  const auto [left, width] = span_of(view.x, view.width);
  const auto [bottom, height] = span_of(view.y, view.height);
  if (static_cast<std::uint32_t>(width * height) > max_cells) return {};
  const auto narrow = [](int number) { return static_cast<std::uint16_t>(number); };
  return {narrow(left), narrow(bottom), narrow(width), narrow(width * height), std::bit_cast<std::uint32_t>(nearest)};
}

template <class T>
struct PlanTile {
  Projector<T> projector;
  MaskView mask;
  Tile* tiles;
  std::uint16_t* counts_left;

  HOST_DEVICE void operator()(std::uint32_t block) const {
    const std::uint16_t kept = mask.counts[block];
    Tile tile = kept != 0 ? tile_of(projector.box_of(block), projector.view) : Tile{};
    tile.kept = kept;
    tiles[block] = tile;
    counts_left[block] = tile.cells != 0 ? 0 : kept;
  }
};

#ifdef __CUDACC__

constexpr std::uint32_t warp_size = 32;
constexpr std::uint32_t warps = 4;

template <class T>
struct alignas(16) Quad {
  T values[4];
};

template <class T>
__device__ Quad<T> load_once(const std::byte* block, std::uint32_t index) {
  constexpr std::uint32_t loads = sizeof(Quad<T>) / sizeof(uint4);
  uint4 vectors[loads];
  UNROLL
  for (std::uint32_t i = 0; i < loads; ++i)
    vectors[i] = __ldcs(reinterpret_cast<const uint4*>(block) + index * loads + i);
  Quad<T> quad;
  memcpy(&quad, vectors, sizeof quad);
  return quad;
}

/// A warp for each block.
template <class T, bool Perspective>
__global__ void __launch_bounds__(warps* warp_size)
    draw_tiles_kernel(Projector<T> projector, MaskView mask, const Tile* tiles, std::uint64_t* image) {
  __shared__ std::uint32_t all_cells[warps][max_cells];
  const std::uint32_t lane = threadIdx.x;
  const std::uint32_t block = blockIdx.x * warps + threadIdx.y;
  if (block >= mask.blocks) return;
  const std::array starts{start_of(projector.position[0], block), start_of(projector.position[1], block),
                          start_of(projector.position[2], block)};
  const Tile tile = tiles[block];
  if (tile.cells == 0) return;
  std::uint32_t* cells = all_cells[threadIdx.y];
  for (std::uint32_t cell = lane; cell < tile.cells; cell += warp_size) cells[cell] = empty_cell;

  constexpr std::uint32_t steps = block_points / (4 * warp_size);
  const auto quad_at = [&](std::uint32_t step) { return step * warp_size + lane; };
  std::uint64_t kept = ~std::uint64_t{0};
  if (tile.kept != block_points) {
    const std::uint8_t* bytes = mask.bits + std::size_t{block} * block_groups;
    kept = 0;
    UNROLL
    for (std::uint32_t step = 0; step < steps; ++step)
      kept |= std::uint64_t{bytes[quad_at(step) / 2] >> lane % 2 * 4 & 15U} << 4 * step;
  }
  __syncwarp();

  using Quads = std::array<Quad<T>, 3>;
  const auto load_step = [&](std::uint32_t step) {
    return Quads{load_once<T>(starts[0], quad_at(step)), load_once<T>(starts[1], quad_at(step)),
                 load_once<T>(starts[2], quad_at(step))};
  };
  const auto draw_step = [&](std::uint32_t step, const Quads& quads, std::uint32_t dropped) {
    std::array<std::uint32_t, 4> targets;
    std::array<std::uint32_t, 4> entries;
    std::array<bool, 4> wins;
    UNROLL
    for (std::uint32_t i = 0; i < 4; ++i) {
      const ScreenPoint point =
          projector.project(quads[0].values[i], quads[1].values[i], quads[2].values[i], QuickShrink<Perspective>{});
      targets[i] = tile.cell_of(point);
      entries[i] = tile.entry_of(point, 4 * quad_at(step) + i);
      // Atomics on one cell queue, and loads do not. A stale load only costs an atomic.
      wins[i] = (entries[i] < cells[targets[i]]) & ((dropped >> i & 1) == 0);
    }
    if (!(wins[0] | wins[1] | wins[2] | wins[3])) return;
    UNROLL
    for (std::uint32_t i = 0; i < 4; ++i) {
      if (wins[i]) atomicMin(cells + targets[i], entries[i]);
    }
  };
  // Each step's loads are under way while the last is drawn.
  Quads even = load_step(0);
  KEEP_LOOP
  for (std::uint32_t step = 0; step < steps; step += 2, kept >>= 8) {
    const auto dropped = ~static_cast<std::uint32_t>(kept);
    const Quads odd = load_step(step + 1);
    draw_step(step, even, dropped);
    if (step + 2 < steps) even = load_step(step + 2);
    draw_step(step + 1, odd, dropped >> 4);
  }
  __syncwarp();
  for (std::uint32_t cell = lane; cell < tile.cells; cell += warp_size)
    tile.deliver(block, cell, cells[cell], projector.view.width, image);
}

template <bool Perspective, class T>
void draw_tiles(Device& device, const Projector<T>& projector, const MaskView& mask, const Tile* tiles,
                std::uint64_t* image) {
  draw_tiles_kernel<T, Perspective>
      <<<mask.blocks / warps + 1, dim3(warp_size, warps), 0, static_cast<cudaStream_t>(device.stream())>>>(
          projector, mask, tiles, image);
  check_cuda(cudaGetLastError(), "start the splat");
}

#else

template <bool Perspective, class T>
void draw_tile(const Projector<T> projector, const MaskView& mask, std::uint32_t block, const Tile tile,
               std::uint64_t* image) {
  constexpr std::uint32_t run = 64;
  const auto values = [&](std::size_t axis) {
    return reinterpret_cast<const T*>(start_of(projector.position[axis], block));
  };
  const T* xs = values(0);
  const T* ys = values(1);
  const T* zs = values(2);
  const auto* words = reinterpret_cast<const std::uint64_t*>(mask.bits + std::size_t{block} * block_groups);
  std::array<std::uint32_t, max_cells> cells;
  std::fill_n(cells.begin(), tile.cells, empty_cell);
  for (std::uint32_t first = 0; first < block_points; first += run) {
    std::uint64_t kept = words[first / run];
    if (kept == 0) continue;
    // The arithmetic has a loop to itself, which the compiler turns into vector instructions.
    std::array<std::uint32_t, run> targets;
    std::array<std::uint32_t, run> entries;
    for (std::size_t i = 0; i < run; ++i) {
      const ScreenPoint point =
          projector.project(xs[first + i], ys[first + i], zs[first + i], QuickShrink<Perspective>{});
      targets[i] = tile.cell_of(point);
      entries[i] = tile.entry_of(point, first + static_cast<std::uint32_t>(i));
    }
    for (; kept != 0; kept &= kept - 1) {
      const int i = lowest_one(kept);
      cells[targets[i]] = std::min(cells[targets[i]], entries[i]);
    }
  }
  for (std::uint32_t cell = 0; cell < tile.cells; ++cell)
    tile.deliver(block, cell, cells[cell], projector.view.width, image);
}

template <bool Perspective, class T>
void draw_tiles(Device& device, const Projector<T>& projector, const MaskView& mask, const Tile* tiles,
                std::uint64_t* image) {
  for_each_lane(device, mask.blocks, [&](Lane lane) {
    if (lane.index == 0 && tiles[lane.block].cells != 0)
      draw_tile<Perspective>(projector, mask, lane.block, tiles[lane.block], image);
  });
}

#endif

}  // namespace

void splat_small_blocks(Device& device, const PositionView& position, const MaskView& mask, const Projection& view,
                        std::uint64_t* nearest, std::uint16_t* counts_left) {
  const Scratch<Tile> tiles(device.arena(), mask.blocks);
  with_projector(position, view, [&]<class T>(const Projector<T>& projector) {
    for_each_index(device, mask.blocks, PlanTile<T>{projector, mask, tiles.data(), counts_left});
    if (view.perspective) return draw_tiles<true>(device, projector, mask, tiles.data(), nearest);
    draw_tiles<false>(device, projector, mask, tiles.data(), nearest);
  });
}

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE

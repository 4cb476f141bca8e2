#include "compute/arranging.hpp"

#include <thrust/scan.h>

#include "compute/lanes.hpp"
#include "compute/morton.hpp"
#include "compute/sorting.hpp"

namespace cloudsieve {
namespace {

/// Cubic cells over the cloud's box. Coordinates are halved, so that every distance is finite.
struct Grid {
  std::array<double, 3> start;
  double gain;
};

struct CodeOfPoint {
  PositionView position;
  MaskView mask;
  const Grid* grid;

  HOST_DEVICE std::uint64_t operator()(std::uint32_t point) const {
    const auto cell = [&](std::size_t axis) {
      return static_cast<std::uint32_t>((0.5 * position[axis].value_at(point) - grid->start[axis]) * grid->gain);
    };
    return mask.keeps(point) ? morton_code(cell(0), cell(1), cell(2)) : ~std::uint64_t{0};
  }
};

struct Widen {
  HOST_DEVICE std::uint32_t operator()(std::uint16_t count) const { return count; }
};

struct Permute {
  ColumnView column;
  std::uint32_t first;
  const std::uint32_t* places;
  Move move;
  std::byte* output;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    const std::uint32_t from = move == Move::gather ? places[i] : first + i;
    const std::uint32_t to = move == Move::gather ? i : places[i] - first;
    visit_width(size_of(column.encoding.type), [&](auto bits) {
      using Bits = decltype(bits);
      reinterpret_cast<Bits*>(output)[to] = column.at<Bits>(from);
    });
  }
};

struct ThrustArranging final : Arranging {
  using Arranging::Arranging;

  void spatial_order(const PositionView& position, const MaskView& mask, Layout layout, std::uint32_t segment,
                     std::uint32_t* places) override {
    const Scratch<Grid> cells(device_.arena(), 1);
    run_once(device_, [position, grid = cells.data()] DEVICE {
      double size = 1e-290;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const ColumnView& column = position[axis];
        grid->start[axis] = 0.5 * value_of(column.encoding, column.extent->low);
        size = std::max(size, 0.5 * value_of(column.encoding, column.extent->high) - grid->start[axis]);
      }
      grid->gain = ((1U << morton_axis_bits) - 1) / size;
    });
    order_by_code(device_, layout.first_of(segment), layout.points_in(segment),
                  CodeOfPoint{position, mask, cells.data()}, places);
  }

  void partition_places(const MaskView& mask, Layout layout, std::uint32_t segment, std::uint32_t* places) override {
    const std::uint32_t first = layout.first_of(segment);
    const std::uint32_t groups = layout.capacity_of(segment) / group_points;
    const std::uint8_t* bytes = mask.bits + first / group_points;
    // As much for every segment, so that none but the first can run out of memory.
    const Scratch<std::uint32_t> running(device_.arena(), layout.capacity_of(0) / group_points);
    const auto kept = thrust::make_transform_iterator(indices, KeptInGroup{bytes});
    thrust::inclusive_scan(policy(device_, groups), kept, kept + groups, running.data());
    for_each_index(device_, layout.points_in(segment), [=, running = running.data()] DEVICE(std::uint32_t i) {
      const std::uint32_t onwards = bytes[i / group_points] >> i % group_points;
      const std::uint32_t kept_before = running[i / group_points] - count_ones(onwards);
      places[i] = first + ((onwards & 1) != 0 ? kept_before : running[groups - 1] + (i - kept_before));
    });
  }

  void partition_mask(const MaskView& mask, Layout layout, const MaskView& output) override {
    const Scratch<std::uint32_t> total(device_.arena(), 1);
    for (std::uint32_t segment = 0; segment < layout.segments(); ++segment) {
      const std::uint32_t blocks = layout.capacity_of(segment) / block_points;
      const auto counts =
          thrust::make_transform_iterator(mask.counts + layout.first_of(segment) / block_points, Widen{});
      thrust::reduce_into(policy(device_, blocks), counts, counts + blocks, total.data(), 0U, cuda::std::plus<>{});
      std::uint8_t* bytes = output.bits + layout.first_of(segment) / group_points;
      for_each_index(device_, blocks * block_groups, [bytes, total = total.data()] DEVICE(std::uint32_t group) {
        const std::uint32_t left = *total - std::min(*total, group * group_points);
        bytes[group] = left >= group_points ? 0xFF : (1U << left) - 1;
      });
    }
    count_blocks(device_, output);
  }

  void permute(const ColumnView& column, Layout layout, std::uint32_t segment, const std::uint32_t* places, Move move,
               std::byte* output) override {
    const std::uint32_t first = layout.first_of(segment);
    for_each_index(device_, layout.points_in(segment), Permute{column, first, places, move, output});
  }

  void mask_in_file_order(const MaskView& mask, const ColumnView& source_index, std::uint8_t* output) override {
    device_.fill(output, 0, std::size_t{mask.blocks} * block_groups);
    for_each_lane(device_, mask.blocks, [=] HOST_DEVICE(Lane lane) {
      for_each_point(lane, load_bits(mask, lane), [&](std::uint32_t point, LaneBits) {
        const std::uint32_t source = source_index.at<std::uint32_t>(point);
        set_bits(reinterpret_cast<std::uint32_t*>(output) + source / 32, 1U << source % 32);
      });
    });
  }
};

}  // namespace

template <>
std::unique_ptr<Arranging> make_algorithms<Arranging, this_system>(Device& device) {
  return std::make_unique<ThrustArranging>(device);
}

}  // namespace cloudsieve

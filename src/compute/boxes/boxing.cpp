#include "compute/boxes/boxing.hpp"

#include <thrust/scan.h>

#include "compute/boxes/hulls.hpp"
#include "compute/elementary.hpp"

namespace cloudsieve {
namespace {

/// The parts of the working memory. Those of a greater detail come later, so the rest lie alike for all.
struct Tables {
  Tables(const ClusteredPoints& points, BoxDetail detail, std::byte* work) {
    const auto take = [&]<class T>(T*& table, std::size_t count) {
      table = work != nullptr ? reinterpret_cast<T*>(work + bytes) : nullptr;
      bytes += (count * sizeof(T) + 255) / 256 * 256;
    };
    take(extents, points.count);
    take(running, points.count);
    if (detail == BoxDetail::aligned) return;
    take(hulls, points.count);
    take(corners, Hull::most_corners(points.count, std::uint64_t{points.mask.blocks} * block_points));
    take(corners_taken, 1);
    take(outside, std::size_t{points.mask.blocks} * block_groups);
    if (detail == BoxDetail::centroids) take(sums, points.count);
  }

  std::size_t bytes = 0;
  Extent* extents = nullptr;
  std::uint64_t* running = nullptr;  ///< The boxes that are listed or drawn, up to each slot's.
  Hull* hulls = nullptr;
  HullCorner* corners = nullptr;
  std::uint32_t* corners_taken = nullptr;
  std::uint8_t* outside = nullptr;
  CentroidSums* sums = nullptr;
};

/// A GPU is given every slot, since the host must not ask it how many are in use. At least one.
std::uint32_t slots_to_visit(const ClusteredPoints& points) {
  if constexpr (this_system == System::cuda) return points.count;
  const KeyRange keys = *points.cluster.extent;
  const double last = keys.empty() ? 0 : value_of(points.cluster.encoding, keys.high) - points.first;
  return static_cast<std::uint32_t>(std::clamp<double>(last + 1, 1, points.count));
}

/// A corner, and the way and length of two level edges and of one along z.
struct Cuboid {
  std::array<double, 3> corner;
  std::array<double, 2> direction{1, 0};
  std::array<double, 3> size;
};

struct BoxReader {
  ClusteredPoints points;
  Tables tables;

  [[nodiscard]] HOST_DEVICE bool has(std::uint32_t slot) const { return !tables.extents[slot][0].empty(); }

  [[nodiscard]] HOST_DEVICE std::array<double, 6> bounds(std::uint32_t slot) const {
    std::array<double, 6> ends{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      ends[axis] = value_of(points.position[axis].encoding, tables.extents[slot][axis].low);
      ends[3 + axis] = value_of(points.position[axis].encoding, tables.extents[slot][axis].high());
    }
    return ends;
  }

  /// Upright, if there are hulls.
  [[nodiscard]] HOST_DEVICE Cuboid cuboid(std::uint32_t slot) const {
    const auto [x, y, z, max_x, max_y, max_z] = bounds(slot);
    if (tables.hulls == nullptr) return {.corner = {x, y, z}, .size = {max_x - x, max_y - y, max_z - z}};
    const Hull& hull = tables.hulls[slot];
    const auto [cosine, sine] = hull.direction;
    const double along = double_of(hull.sides[0].low);
    const double across = double_of(hull.sides[1].low);
    return {{x + (cosine * along - sine * across), y + (sine * along + cosine * across), z},
            hull.direction,
            {double_of(hull.sides[0].high()) - along, double_of(hull.sides[1].high()) - across, max_z - z}};
  }
};

HOST_DEVICE UprightBox upright_of(const Cuboid& box) {
  auto [x, y] = box.direction;
  auto [length, width, height] = box.size;
  const std::array centre{box.corner[0] + 0.5 * (x * length - y * width),
                          box.corner[1] + 0.5 * (y * length + x * width), box.corner[2] + 0.5 * height};
  if (length < width) {
    std::swap(length, width);
    x = -std::exchange(y, x);
  }
  const double sign = x < 0 || (x == 0 && y < 0) ? -1 : 1;
  // Adding to 0 makes no -0.
  return {centre, {length, width, height}, portable_atan2(0 + sign * y, 0 + sign * x) / std::numbers::pi * 180};
}

struct ListBox : BoxReader {
  BoxArrays arrays;

  HOST_DEVICE void operator()(std::uint32_t slot) const {
    if (!has(slot)) return;
    const std::uint64_t row = tables.running[slot] - 1;
    const CentroidSums& sums = tables.sums[slot];
    const std::array<double, 6> ends = bounds(slot);
    if (arrays.cluster != nullptr) arrays.cluster[row] = points.first + slot;
    if (arrays.points != nullptr) arrays.points[row] = static_cast<std::int64_t>(sums.points);
    if (arrays.bounds != nullptr) arrays.bounds[row] = ends;
    for (std::size_t axis = 0; axis < 3 && arrays.centroid != nullptr; ++axis) {
      const double share =
          static_cast<double>(sums.offsets[axis]) / static_cast<double>(sums.points) / CentroidSums::units;
      arrays.centroid[row][axis] = ends[axis] + share * (ends[3 + axis] - ends[axis]);
    }
    if (arrays.upright != nullptr) arrays.upright[row] = upright_of(cuboid(slot));
  }
};

/// A first pass says how each box is drawn, and after a scan a second writes it to its place. That keeps their order,
/// and so the picture, the same in every frame.
struct PlaceBox : BoxReader {
  /// They are counted in the two halves of a word.
  enum Drawn : std::uint64_t { hidden = 0, as_outline = 1, as_box = std::uint64_t{1} << 32 };

  BoxView view;
  std::uint32_t slots;
  BoxDraws* draws = nullptr;

  [[nodiscard]] HOST_DEVICE BoxDraws::Instance projected(std::uint32_t slot) const {
    const auto [corner, direction, size] = cuboid(slot);
    const std::array<std::array<double, 3>, 4> vectors{
        {{corner[0] - view.origin[0], corner[1] - view.origin[1], corner[2] - view.origin[2]},
         {direction[0] * size[0], direction[1] * size[0], 0},
         {-direction[1] * size[1], direction[0] * size[1], 0},
         {0, 0, size[2]}}};
    BoxDraws::Instance box{.cluster = points.first + slot};
    for (std::size_t row = 0; row < 3; ++row) {
      box.vectors[0][row] = view.rows[row][3];
      for (std::size_t i = 0; i < 4; ++i) {
        for (std::size_t axis = 0; axis < 3; ++axis)
          box.vectors[i][row] += view.rows[row][axis] * static_cast<float>(vectors[i][axis]);
      }
    }
    return box;
  }

  /// Makes a small box its outline.
  HOST_DEVICE Drawn settle(BoxDraws::Instance& box) const {
    std::array<float, 3> low{HUGE_VALF, HUGE_VALF, HUGE_VALF};
    std::array<float, 3> high{-HUGE_VALF, -HUGE_VALF, -HUGE_VALF};
    for (std::uint32_t edges = 0; edges < 8; ++edges) {
      std::array<float, 3> at = box.vectors[0];
      for (std::size_t row = 0; row < 3; ++row) {
        for (std::size_t edge = 0; edge < 3; ++edge)
          at[row] += (edges >> edge & 1) != 0 ? box.vectors[1 + edge][row] : 0;
      }
      for (std::size_t row = 0; row < 3; ++row) {
        const float value = row < 2 && view.perspective ? at[row] / at[2] : at[row];
        low[row] = std::min(low[row], value);
        high[row] = std::max(high[row], value);
      }
    }
    if (!(high[2] >= view.near)) return hidden;
    if (low[2] < view.near) return as_box;
    if (high[0] < 0 || high[1] < 0 || low[0] > view.size[0] || low[1] > view.size[1]) return hidden;
    if (std::max(high[0] - low[0], high[1] - low[1]) >= BoxDraws::least_pixels) return as_box;
    box.vectors[0] = low;
    box.vectors[1] = high;
    return as_outline;
  }

  HOST_DEVICE void operator()(std::uint32_t slot) const {
    BoxDraws::Instance box{};
    const Drawn drawn = has(slot) ? settle(box = projected(slot)) : hidden;
    if (draws == nullptr) {
      tables.running[slot] = drawn;
      return;
    }
    if (drawn == hidden && slot != 0) return;
    const auto outlines = static_cast<std::uint32_t>(tables.running[slots - 1]);
    if (slot == 0) {
      const auto boxes = static_cast<std::uint32_t>(tables.running[slots - 1] >> 32);
      *draws = {{BoxDraws::quad_vertices, outlines, BoxDraws::box_vertices, 0},
                {BoxDraws::box_vertices, boxes, 0, outlines}};
    }
    const std::uint64_t up_to = tables.running[slot];
    const std::uint32_t place = drawn == as_box ? outlines + (up_to >> 32) : up_to;
    if (drawn != hidden) reinterpret_cast<BoxDraws::Instance*>(draws + 1)[place - 1] = box;
  }
};

struct ThrustBoxing final : Boxing {
  using Boxing::Boxing;

  [[nodiscard]] std::size_t work_bytes(const ClusteredPoints& points, BoxDetail detail) const override {
    return Tables(points, detail, nullptr).bytes;
  }

  void enclose(const ClusteredPoints& points, BoxDetail detail, std::byte* work) override {
    const Tables tables(points, detail, work);
    const std::uint32_t slots = slots_to_visit(points);
    const std::uint32_t groups = points.mask.blocks * block_groups;
    device_.fill(tables.extents, 0xFF, slots * sizeof(Extent));
    for_each_index(device_, groups, WidenExtents{points, tables.extents});
    if (detail == BoxDetail::aligned) return;
    turn_boxes(device_, {points, tables.extents, tables.hulls, tables.corners, tables.corners_taken, tables.outside},
               slots);
    if (detail == BoxDetail::upright) return;
    device_.fill(tables.sums, 0, slots * sizeof(CentroidSums));
    for_each_index(device_, groups, AddOffsets{points, tables.extents, tables.sums});
  }

  void scan(std::uint64_t* running, std::uint32_t slots) {
    thrust::inclusive_scan(policy(device_, slots), running, running + slots, running);
  }

  void place(const ClusteredPoints& points, BoxDetail detail, std::byte* work, const BoxView& view,
             BoxDraws* draws) override {
    PlaceBox pass{{points, Tables(points, detail, work)}, view, slots_to_visit(points)};
    for_each_index(device_, pass.slots, pass);
    scan(pass.tables.running, pass.slots);
    pass.draws = draws;
    for_each_index(device_, pass.slots, pass);
  }

  const std::uint64_t* count(const ClusteredPoints& points, std::byte* work) override {
    const Tables tables(points, BoxDetail::centroids, work);
    const std::uint32_t slots = slots_to_visit(points);
    for_each_index(device_, slots,
                   [=] DEVICE(std::uint32_t slot) { tables.running[slot] = tables.extents[slot][0].empty() ? 0 : 1; });
    scan(tables.running, slots);
    return tables.running + slots - 1;
  }

  void list(const ClusteredPoints& points, std::byte* work, const BoxArrays& arrays) override {
    for_each_index(device_, slots_to_visit(points),
                   ListBox{{points, Tables(points, BoxDetail::centroids, work)}, arrays});
  }
};

}  // namespace

template <>
std::unique_ptr<Boxing> make_algorithms<Boxing, this_system>(Device& device) {
  return std::make_unique<ThrustBoxing>(device);
}

}  // namespace cloudsieve

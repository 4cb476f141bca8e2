#include "compute/spatial/listing.hpp"

#include <thrust/scan.h>

#include "compute/lanes.hpp"

namespace cloudsieve {
namespace {

struct List {
  PositionView position;
  MaskView mask;
  ColumnView source_index;
  const std::uint32_t* running;  ///< The points kept up to the end of each group.
  ListedPoint* points;

  HOST_DEVICE void operator()(std::uint32_t point) const {
    const std::uint32_t onwards = mask.bits[point / group_points] >> point % group_points;
    if ((onwards & 1) == 0) return;
    const std::uint32_t source = source_index.segments != nullptr ? source_index.at<std::uint32_t>(point) : point;
    points[running[point / group_points] - count_ones(onwards)] = {values_at(position, point), point, source};
  }
};

struct Gather {
  const ListedPoint* points;
  ColumnView column;
  std::byte* values;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    visit_width(size_of(column.encoding.type), [&](auto bits) {
      using Bits = decltype(bits);
      reinterpret_cast<Bits*>(values)[i] = column.at<Bits>(points[i].point);
    });
  }
};

struct Scatter {
  const ListedPoint* points;
  const std::byte* values;
  ColumnView column;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    visit_width(size_of(column.encoding.type), [&](auto bits) {
      using Bits = decltype(bits);
      column.at<Bits>(points[i].point) = reinterpret_cast<const Bits*>(values)[i];
    });
  }
};

struct ThrustListing final : Listing {
  using Listing::Listing;

  void list(const PositionView& position, const MaskView& mask, const ColumnView& source_index,
            ListedPoint* points) override {
    const std::uint32_t groups = mask.blocks * block_groups;
    const Scratch<std::uint32_t> running(device_.arena(), groups);
    const auto kept = thrust::make_transform_iterator(indices, KeptInGroup{mask.bits});
    thrust::inclusive_scan(policy(device_), kept, kept + groups, running.data());
    for_each_index(device_, std::uint64_t{groups} * group_points,
                   List{position, mask, source_index, running.data(), points});
  }

  void gather(const PointSet::Storage& set, const ColumnView& column, std::byte* values) override {
    for_each_index(device_, set.count, Gather{set.points(), column, values});
  }

  void scatter(const PointSet::Storage& set, const std::byte* values, const ColumnView& column) override {
    for_each_index(device_, set.count, Scatter{set.points(), values, column});
  }

  void gather_flags(const PointSet::Storage& set, const ColumnView& column, KeyRange keys,
                    std::uint8_t* flags) override {
    for_each_index(device_, set.count, [=, points = set.points()] DEVICE(std::uint32_t i) {
      flags[i] = keys.holds(column.key_at(points[i].point)) ? 1 : 0;
    });
  }
};

}  // namespace

template <>
std::unique_ptr<Listing> make_algorithms<Listing, this_system>(Device& device) {
  return std::make_unique<ThrustListing>(device);
}

}  // namespace cloudsieve

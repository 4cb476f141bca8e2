#include "compute/spatial/listing.hpp"

#include <thrust/scan.h>

#include "compute/lanes.hpp"

namespace cloudsieve {
namespace {

/// Calls `function(point in the cloud, place in the set)` for the kept points of a thread's share.
template <class Function>
struct OnKept {
  /// A warp reads side by side, and a core reads straight on.
  static constexpr std::uint32_t share = this_system == System::cuda ? 1 : group_points;

  const std::uint8_t* kept;
  const std::uint32_t* running;
  Function function;

  HOST_DEVICE void operator()(std::uint32_t item) const {
    const std::uint32_t first = item * share;
    const std::uint32_t onwards = kept[first / group_points] >> first % group_points;
    std::uint32_t place = running[first / group_points] - count_ones(onwards);
    for (std::uint32_t i = 0; i < share; ++i) {
      if ((onwards >> i & 1) != 0) function(first + i, place++);
    }
  }
};

template <class Function>
void for_each_kept(Device& device, const PointSet::Storage& set, Function function) {
  for_each_index(device, std::uint64_t{set.groups} * group_points / OnKept<Function>::share,
                 OnKept<Function>{data_of<std::uint8_t>(set.kept), data_of<std::uint32_t>(set.running), function});
}

struct List {
  PositionView position;
  bool as_doubles;
  std::byte* coordinates;

  HOST_DEVICE void operator()(std::uint32_t point, std::uint32_t place) const {
    using Word = std::uint32_t;
    if (as_doubles) {
      reinterpret_cast<Position*>(coordinates)[place] = values_at(position, point);
    } else {
      reinterpret_cast<Stored<Word>*>(coordinates)[place] = {position[0].at<Word>(point), position[1].at<Word>(point),
                                                             position[2].at<Word>(point)};
    }
  }
};

struct Gather {
  ColumnView column;
  std::byte* values;

  HOST_DEVICE void operator()(std::uint32_t point, std::uint32_t place) const {
    visit_width(size_of(column.encoding.type), [&](auto bits) {
      using Bits = decltype(bits);
      reinterpret_cast<Bits*>(values)[place] = column.at<Bits>(point);
    });
  }
};

struct Scatter {
  const std::byte* values;
  ColumnView column;

  HOST_DEVICE void operator()(std::uint32_t point, std::uint32_t place) const {
    visit_width(size_of(column.encoding.type), [&](auto bits) {
      using Bits = decltype(bits);
      column.at<Bits>(point) = reinterpret_cast<const Bits*>(values)[place];
    });
  }
};

struct ThrustListing final : Listing {
  using Listing::Listing;

  void list(const PointSet::Storage& set, const PositionView& position) override {
    const auto kept = thrust::make_transform_iterator(indices, KeptInGroup{data_of<std::uint8_t>(set.kept)});
    thrust::inclusive_scan(policy(device_, set.groups), kept, kept + set.groups, data_of<std::uint32_t>(set.running));
    for_each_kept(device_, set, List{position, set.points.type == ScalarType::float64, set.coordinates.get()});
  }

  void gather(const PointSet::Storage& set, const ColumnView& column, std::byte* values) override {
    for_each_kept(device_, set, Gather{column, values});
  }

  void scatter(const PointSet::Storage& set, const std::byte* values, const ColumnView& column) override {
    for_each_kept(device_, set, Scatter{values, column});
  }

  void gather_flags(const PointSet::Storage& set, const ColumnView& column, KeyRange keys,
                    std::uint8_t* flags) override {
    for_each_kept(device_, set, [=] DEVICE(std::uint32_t point, std::uint32_t place) {
      flags[place] = keys.holds(column.key_at(point)) ? 1 : 0;
    });
  }
};

}  // namespace

template <>
std::unique_ptr<Listing> make_algorithms<Listing, this_system>(Device& device) {
  return std::make_unique<ThrustListing>(device);
}

}  // namespace cloudsieve

#include "compute/spatial/point_set.hpp"

#include "compute/spatial/listing.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace cloudsieve {
namespace {

/// Thrust counts in 32 bits here, and the voxels' table has half as many slots again as there are points.
constexpr std::uint32_t max_points = 0x7FFF'FFFF;

}  // namespace

PointSet::PointSet(Device& device, const PositionView& position, const MaskView& mask, std::uint32_t count,
                   const ColumnView& source_index) {
  if (count > max_points) throw Error("a neighbour step takes at most {} points", with_commas(max_points));
  const Encoding& encoding = position[0].encoding;
  storage_ = std::make_unique<Storage>(Storage{device.allocate((count + std::size_t{1}) * sizeof(ListedPoint)), count,
                                               is_float(encoding.type) ? 0 : encoding.scale});
  algorithms_for<Listing>(device)->list(position, mask, source_index, storage_->points());
  device.wait();
}

PointSet::PointSet(PointSet&&) noexcept = default;
PointSet& PointSet::operator=(PointSet&&) noexcept = default;
PointSet::~PointSet() = default;

std::uint32_t PointSet::size() const { return storage_->count; }

void PointSet::gather(Device& device, const ColumnView& column, std::byte* values) const {
  algorithms_for<Listing>(device)->gather(*storage_, column, values);
}

void PointSet::scatter(Device& device, const std::byte* values, const ColumnView& column) const {
  algorithms_for<Listing>(device)->scatter(*storage_, values, column);
}

void PointSet::gather_flags(Device& device, const ColumnView& column, KeyRange keys, std::uint8_t* flags) const {
  algorithms_for<Listing>(device)->gather_flags(*storage_, column, keys, flags);
}

}  // namespace cloudsieve

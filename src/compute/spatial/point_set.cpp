#include "compute/spatial/point_set.hpp"

#include <algorithm>
#include <cmath>

#include "compute/spatial/listing.hpp"
#include "compute/spatial/moving.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace cloudsieve {
namespace {

/// Thrust counts in 32 bits here, and the voxels' table has half as many slots again as there are points.
constexpr std::uint32_t max_points = 0x7FFF'FFFF;

/// For the ten roundings of a squared distance in floats, on both sides of a comparison.
constexpr float float_margin = 1 + 0x1p-19F;

/// Keeps the columns' own type, unless differences of its numbers would say little about distances.
Points points_like(Device& device, const PositionView& position) {
  Points points{.type = position[0].encoding.type, .margin = float_margin};
  if (is_float(points.type)) return points;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Encoding& encoding = position[axis].encoding;
    const KeyRange extent = device.download(position[axis].extent);
    // An exact distance is that of the values as doubles, and they are off the grid by up to this much of a step.
    const double rounding = 0x1p-52 * (0x1p31 + std::abs(encoding.offset) / encoding.scale);
    const bool is_wide = !extent.empty() && extent.high - extent.low > 0x7FFF'FFFF;
    if (is_wide || rounding > 1e-3 || std::abs(std::ilogb(encoding.scale)) > 60)
      return {.type = ScalarType::float64, .margin = float_margin};
    points.scale[axis] = encoding.scale;
    points.offset[axis] = encoding.offset;
    points.margin = std::max(points.margin, float_margin + static_cast<float>(10 * rounding));
  }
  return points;
}

}  // namespace

PointSet::PointSet(Device& device, const PositionView& position, const MaskView& mask, std::uint32_t count)
    : storage_(std::make_unique<Storage>()) {
  if (count > max_points) throw Error("a neighbour step takes at most {} points", with_commas(max_points));
  Storage& set = *storage_;
  for (std::size_t axis = 0; axis < 3; ++axis) set.encodings[axis] = position[axis].encoding;
  set.points = points_like(device, position);
  set.points.count = count;
  set.coordinates = device.allocate((count + std::size_t{1}) * 3 * size_of(set.points.type));
  set.points.coordinates = set.coordinates.get();
  set.groups = mask.blocks * block_groups;
  set.kept = device.allocate(set.groups + std::size_t{1});
  set.running = device.allocate((set.groups + std::size_t{1}) * sizeof(std::uint32_t));
  device.copy(set.kept.get(), mask.bits, set.groups);
  algorithms_for<Listing>(device)->list(set, position);
  device.wait();
}

PointSet::PointSet(Allocation positions, std::uint32_t count) : storage_(std::make_unique<Storage>()) {
  storage_->points = {.coordinates = positions.get(), .count = count, .margin = float_margin};
  storage_->coordinates = std::move(positions);
}

PointSet::PointSet(PointSet&&) noexcept = default;
PointSet& PointSet::operator=(PointSet&&) noexcept = default;
PointSet::~PointSet() = default;

std::uint32_t PointSet::size() const { return storage_->points.count; }

void PointSet::note_reaches_in(float* reaches) { storage_->reaches = reaches; }

void PointSet::gather(Device& device, const ColumnView& column, std::byte* values) const {
  algorithms_for<Listing>(device)->gather(*storage_, column, values);
}

void PointSet::scatter(Device& device, const std::byte* values, const ColumnView& column) const {
  algorithms_for<Listing>(device)->scatter(*storage_, values, column);
}

void PointSet::gather_flags(Device& device, const ColumnView& column, KeyRange keys, std::uint8_t* flags) const {
  algorithms_for<Listing>(device)->gather_flags(*storage_, column, keys, flags);
}

void move_to(PointSet& set, Device& to, Device& gpu) {
  PointSet::Storage& old = set.storage();
  const auto copied = [&](const Allocation& from, std::size_t width) {
    Allocation copy = to.allocate((set.size() + std::size_t{1}) * width);
    gpu.download(copy.get(), from.get(), set.size() * width);
    return copy;
  };
  PointSet::Storage moved{.points = old.points,
                          .coordinates = copied(old.coordinates, 3 * size_of(old.points.type)),
                          .places = old.places ? copied(old.places, sizeof(std::uint32_t)) : nullptr,
                          .encodings = old.encodings};
  moved.points.coordinates = moved.coordinates.get();
  moved.points.places = data_of<std::uint32_t>(moved.places);
  old = std::move(moved);
}

}  // namespace cloudsieve

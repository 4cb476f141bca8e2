#include "pipeline/resident_column.hpp"

#include <algorithm>
#include <atomic>

namespace cloudsieve {

namespace {

std::atomic<std::uint64_t> last_stamp = 0;

}  // namespace

static_assert(HostBytes::padding >= block_points * sizeof(double), "a borrowed column is read in whole blocks");

void ResidentColumn::allocate(Device& device, Layout layout, const Progress& progress) {
  std::vector<Buffer> segments;
  segments.reserve(layout.segments());
  for (std::uint32_t segment = 0; segment < layout.segments(); ++segment) {
    segments.emplace_back(device, layout.capacity_of(segment) * size_of(field_.encoding.type),
                          Readers::device_and_opengl);
    if (progress) progress((segment + 1.0) / layout.segments());
  }
  adopt(device, layout, std::move(segments));
}

void ResidentColumn::borrow(Device& device, Layout layout) {
  const std::size_t width = size_of(field_.encoding.type);
  const Allocation bytes = source_->bytes().share();
  std::vector<Buffer> segments;
  segments.reserve(layout.segments());
  for (std::uint32_t segment = 0; segment < layout.segments(); ++segment) {
    segments.emplace_back(device, layout.capacity_of(segment) * width,
                          Allocation(bytes, bytes.get() + layout.first_of(segment) * width));
  }
  adopt(device, layout, std::move(segments));
}

void ResidentColumn::adopt(Device& device, Layout layout, std::vector<Buffer> segments) {
  ranges_ = Buffer(device, layout.blocks() * sizeof(BlockRange) + sizeof(KeyRange), Readers::device);
  table_ = Buffer(device, segments.size() * sizeof(std::byte*), Readers::device);
  addresses_.assign(segments.size(), nullptr);
  segments_ = std::move(segments);
  layout_ = layout;
  device_ = &device;
  stamp_ = ++last_stamp;
}

ColumnView ResidentColumn::view() {
  bool moved = false;
  for (std::size_t i = 0; i < segments_.size(); ++i) {
    std::byte* address = segments_[i].data();
    moved |= std::exchange(addresses_[i], address) != address;
  }
  if (moved)
    device_->copy(table_.data(), static_cast<void*>(addresses_.data()), addresses_.size() * sizeof(std::byte*));
  auto* blocks = ranges_.data<BlockRange>();
  return {table_.data<std::byte*>(), blocks, reinterpret_cast<KeyRange*>(blocks + layout_.blocks()), field_.encoding,
          layout_.segment_shift};
}

ColumnView ResidentColumn::overwrite() {
  for (Buffer& segment : segments_) segment.touch();
  stamp_ = ++last_stamp;
  return view();
}

std::vector<Field> Schema::fields() const {
  std::vector<Field> fields;
  fields.reserve(columns.size());
  for (const ColumnPtr& column : columns) fields.push_back(column->field());
  return fields;
}

const ColumnPtr& Schema::require(std::string_view name, std::string_view cloud) const {
  return columns[require_field(fields(), name, cloud)];
}

std::vector<ColumnPtr> Schema::all() const {
  std::vector<ColumnPtr> all = columns;
  if (position[0] != columns[0]) all.insert(all.end(), position.begin(), position.end());
  return all;
}

std::uint64_t Schema::position_stamp() const {
  return std::max({position[0]->stamp(), position[1]->stamp(), position[2]->stamp()});
}

bool is_plain_position(std::span<const Field> fields) {
  const ScalarType type = fields[0].encoding.type;
  return (type == ScalarType::int32 || is_float(type)) && fields[1].encoding.type == type &&
         fields[2].encoding.type == type;
}

}  // namespace cloudsieve

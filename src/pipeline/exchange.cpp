#include "pipeline/exchange.hpp"

#include <algorithm>
#include <cstdlib>

namespace cloudsieve {
namespace {

constexpr std::uint64_t upload_bytes = std::uint64_t{16} << 20;

/// The kept points' bits in file order.
class FileBits {
 public:
  explicit FileBits(Pipeline& pipeline) : bits_(pipeline.stack().mask().view().bits) {
    ResidentCloud& cloud = pipeline.cloud();
    if (cloud.source_index().segments == nullptr) return;
    ordered_.emplace(cloud.engine().device->arena(), std::size_t{cloud.layout().blocks()} * block_groups);
    bits_ = ordered_->data();
    cloud.engine().arranging->mask_in_file_order(pipeline.stack().mask().view(), cloud.source_index(), bits_);
  }

  [[nodiscard]] const std::uint8_t* data() const { return bits_; }

 private:
  std::uint8_t* bits_;
  std::optional<Scratch<std::uint8_t>> ordered_;
};

void copy_rows(Pipeline& pipeline, std::span<const ColumnPtr> columns, const Mask& mask, const std::uint8_t* file_bits,
               ScalarType type, std::byte* rows) {
  ResidentCloud& cloud = pipeline.cloud();
  const auto stride = static_cast<std::ptrdiff_t>(columns.size() * size_of(type));
  for (std::size_t i = 0; i < columns.size(); ++i) {
    cloud.engine().deriving->copy_out(cloud.view(*columns[i]), mask.view(), cloud.source_index(), file_bits,
                                      {rows + i * size_of(type), stride, type});
  }
}

}  // namespace

void copy_in(ResidentCloud& cloud, ResidentColumn& column, const Strided& from, std::uint64_t first,
             std::uint64_t count) {
  cloud.engine().deriving->copy_in(from, first, count, column.view());
}

void upload(ResidentCloud& cloud, ResidentColumn& column, const Strided& from, std::uint64_t count) {
  Device& device = *cloud.engine().device;
  if (!device.is_gpu()) {
    copy_in(cloud, column, from, 0, count);
    return;
  }
  const std::uint64_t step = std::abs(from.stride);
  const std::uint64_t batch = std::clamp<std::uint64_t>(upload_bytes / step, 1, std::max<std::uint64_t>(count, 1));
  const Scratch<std::byte> staged(device.arena(), (batch - 1) * step + size_of(from.type));
  for (std::uint64_t first = 0; first < count; first += batch) {
    const std::uint64_t points = std::min(batch, count - first);
    // With a negative stride, the batch's first number is its last in memory.
    const std::uint64_t lead = from.stride < 0 ? (points - 1) * step : 0;
    device.copy(staged.data(), from.data + static_cast<std::ptrdiff_t>(first) * from.stride - lead,
                (points - 1) * step + size_of(from.type));
    copy_in(cloud, column, {staged.data() + lead, from.stride, from.type}, first, points);
  }
  // Pinned memory would be read later.
  device.wait();
}

void clear_points(ResidentCloud& cloud, std::uint64_t first, std::uint64_t end) {
  const Layout layout = cloud.layout();
  while (first < end) {
    const auto segment = static_cast<std::uint32_t>(first >> layout.segment_shift);
    const std::uint64_t points = std::min(end, layout.first_of(segment + 1)) - first;
    for (const ColumnPtr& column : cloud.schema().columns) {
      const std::size_t width = size_of(column->field().encoding.type);
      cloud.engine().device->fill(column->segment(segment).data() + (first - layout.first_of(segment)) * width, 0,
                                  points * width);
    }
    first += points;
  }
}

void copy_mask(Pipeline& pipeline, std::uint8_t* bytes) {
  pipeline.cloud().engine().deriving->unpack_bits(FileBits(pipeline).data(), pipeline.cloud().header().size, bytes);
}

void copy_indices(Pipeline& pipeline, std::int64_t* indices) {
  ResidentCloud& cloud = pipeline.cloud();
  cloud.engine().deriving->copy_out({}, pipeline.stack().mask().view(), cloud.source_index(), FileBits(pipeline).data(),
                                    {reinterpret_cast<std::byte*>(indices), sizeof *indices, ScalarType::int64});
}

void copy_values(Pipeline& pipeline, std::span<const ColumnPtr> columns, ScalarType type, std::byte* rows) {
  pipeline.make_exact(columns);
  copy_rows(pipeline, columns, pipeline.stack().mask(), FileBits(pipeline).data(), type, rows);
}

void copy_all_values(Pipeline& pipeline, std::span<const ColumnPtr> columns, ScalarType type, std::byte* rows) {
  pipeline.make_exact(columns);
  ResidentCloud& cloud = pipeline.cloud();
  Device& device = *cloud.engine().device;
  const std::size_t groups = std::size_t{cloud.layout().blocks()} * block_groups;
  const Scratch<std::uint8_t> every(device.arena(), groups);
  device.fill(every.data(), 0xFF, groups);
  device.fill(rows, is_float(type) ? 0xFF : 0, cloud.header().size * columns.size() * size_of(type));
  copy_rows(pipeline, columns, cloud.live(), every.data(), type, rows);
}

void copy_extremes(Pipeline& pipeline, std::span<const ColumnPtr> columns, double* ends) {
  pipeline.make_exact(columns);
  Engine& engine = pipeline.cloud().engine();
  std::vector<ColumnView> views;
  for (const ColumnPtr& column : columns) views.push_back(pipeline.cloud().view(*column));
  const Scratch<Statistics::Extents> keys(engine.device->arena(), 1);
  engine.statistics->extents(views, pipeline.stack().mask().view(), keys.data());
  for (std::size_t i = 0; i < views.size(); ++i) {
    engine.deriving->decode(views[i].encoding, keys.data()->data() + i, ends + i, views.size());
  }
}

}  // namespace cloudsieve

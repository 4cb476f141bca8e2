#include "pipeline/resident_cloud.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "pipeline/reference.hpp"

namespace cloudsieve {
namespace {

/// A power of two, and a few milliseconds of the bus.
constexpr std::size_t upload_bytes = std::size_t{128} << 20;

std::uint64_t points_of(const Source& source) {
  const auto* sample = std::get_if<Sample>(&source);
  return sample != nullptr ? sample->points : std::get<Table>(source).size;
}

Column as_doubles(const Column& column) {
  Column wide({column.field.name, {ScalarType::float64}}, column.size());
  for (std::size_t point = 0; point < column.size(); ++point) wide.stored<double>()[point] = column.value(point);
  return wide;
}

template <class Index>
Column places_of(const Table& header, std::uint64_t points, std::uint64_t first_index) {
  Column column({"index", {sizeof(Index) == 4 ? ScalarType::uint32 : ScalarType::uint64}}, points);
  const std::span places = column.stored<Index>();
  std::iota(places.begin(), places.end(), static_cast<Index>(first_index));
  if (const Subset* subset = subset_of(header)) {
    auto place = places.begin();
    for (const Subset::File& file : subset->files) {
      for (std::uint64_t point = 0; point < file.taken; ++point) *place++ = file.place_of(point);
    }
    return column;
  }
  for (const Part& part : header.parts) {
    const std::span own = places.subspan(part.first, part.size);
    std::iota(own.begin(), own.end(), static_cast<Index>(part.first == 0 ? first_index : 0));
  }
  return column;
}

}  // namespace

ResidentCloud::ResidentCloud(Engine& engine, Source source, CloudOptions options, const Progress& progress)
    : engine_(engine),
      layout_{points_of(source), options.segment_shift},
      order_(options.order),
      live_(*engine.device, layout_),
      first_index_(options.first_index),
      references_(std::make_shared<References>()) {
  if (const auto* sample = std::get_if<Sample>(&source)) {
    generate(*sample, part_of(progress, 0, 0.6));
  } else {
    take(std::get<Table>(std::move(source)), part_of(progress, 0, 0.6));
  }
  const auto find_live_points = [&] {
    engine.masking->keep_finite(position(schema_), layout_.points, live_.overwrite());
    index_columns();
  };
  piece(progress, 0.6, find_live_points);
  if (order_ == Order::spatial) {
    sort_spatially(part_of(progress, 0.6, 1));
    piece(progress, 1, find_live_points);
  }

  const Mapping mapping(*engine.device);
  source_fields_ = schema_.fields();
  finite_points_ = count(live_);
  if (options.writable) footprint_tracker_.emplace(engine);
  engine.device->arena().trim();
}

void ResidentCloud::piece(const Progress& progress, double done, const std::function<void()>& work) {
  {
    const Mapping mapping(*engine_.device);
    work();
  }
  if (!progress) return;
  engine_.device->wait();
  progress(done);
}

ResidentCloud::Storage ResidentCloud::enlarged(std::uint64_t capacity) {
  Device& device = *engine_.device;
  const Mapping mapping(device);
  const Layout layout{capacity, layout_.segment_shift};
  Storage storage{layout, {.crs = schema_.crs}, Mask(device, layout)};
  for (const ColumnPtr& old : schema_.columns) {
    const ColumnPtr& column = storage.schema.columns.emplace_back(std::make_shared<ResidentColumn>(old->field()));
    column->allocate(device, layout);
    for (std::uint32_t segment = 0; segment < layout_.segments(); ++segment) {
      device.copy(column->segment(segment).data(), old->segment(segment).data(), old->segment(segment).bytes());
    }
  }
  std::copy_n(storage.schema.columns.begin(), 3, storage.schema.position.begin());
  return storage;
}

void ResidentCloud::swap(Storage& storage) {
  std::swap(layout_, storage.layout);
  std::swap(schema_, storage.schema);
  std::swap(live_, storage.live);
  places_in_file_.reset();
}

void ResidentCloud::contents_changed(std::uint64_t points) {
  const Mapping mapping(*engine_.device);
  header_.size = points;
  for (const ColumnPtr& column : schema_.columns) column->overwrite();
  engine_.masking->keep_finite(position(schema_), points, live_.overwrite());
  index_columns();
}

void ResidentCloud::take(Table table, const Progress& progress) {
  for (const Column& column : table.columns) schema_.columns.push_back(std::make_shared<ResidentColumn>(column));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    schema_.position[axis] = is_plain_position(table.fields())
                                 ? schema_.columns[axis]
                                 : std::make_shared<ResidentColumn>(as_doubles(table.columns[axis]));
    upload(*schema_.position[axis], part_of(progress, axis / 3.0, (axis + 1) / 3.0));
  }
  schema_.crs = table.crs;
  schema_.moved = table.moved;
  header_ = std::move(table);
  header_.columns.clear();
}

void ResidentCloud::generate(Sample sample, const Progress& progress) {
  header_ = {.name = "sample", .size = sample.points, .colour = ColourFields{}};
  for (const Field& field : sample_fields()) {
    const ColumnPtr& column = schema_.columns.emplace_back(std::make_shared<ResidentColumn>(field));
    column->allocate(*engine_.device, layout_, part_of(progress, 0, 0));
  }
  std::copy_n(schema_.columns.begin(), 3, schema_.position.begin());
  piece(progress, 1, [&] {
    std::array<ColumnView, sample_field_count> views;
    std::ranges::transform(schema_.columns, views.begin(), &ResidentColumn::overwrite);
    algorithms_for<Sampling>(*engine_.device)->generate(views, sample.points, sample.seed);
  });
}

void ResidentCloud::upload(ResidentColumn& column, const Progress& progress) {
  Device& device = *engine_.device;
  if (order_ == Order::file && !device.is_gpu()) {
    column.borrow(device, layout_);
    return;
  }
  column.allocate(device, layout_, part_of(progress, 0, 0));
  const std::size_t width = size_of(column.field().encoding.type);
  const std::uint64_t run = std::min<std::uint64_t>(upload_bytes / width, layout_.first_of(1));
  for (std::uint64_t first = 0; first < layout_.points; first += run) {
    const std::uint32_t segment = first >> layout_.segment_shift;
    piece(progress, static_cast<double>(first) / static_cast<double>(layout_.points), [&] {
      device.copy(column.segment(segment).data() + (first - layout_.first_of(segment)) * width,
                  column.source()->data() + first * width, std::min(run, layout_.points - first) * width);
    });
  }
  if (source_index_) gather(column, *source_index_, part_of(progress, 1, 1));
}

void ResidentCloud::load(ResidentColumn& column, const Progress& progress) {
  if (column.is_resident()) return;
  // A column that runs out of memory half way must not pass for resident.
  ResidentColumn loaded(*column.source());
  upload(loaded, progress);
  piece(progress, 1, [&] { engine_.statistics->index_blocks(loaded.view(), live_.view()); });
  column = std::move(loaded);
}

ColumnView ResidentCloud::view(ResidentColumn& column) {
  load(column);
  return column.view();
}

std::uint64_t ResidentCloud::count(const Mask& mask) {
  const Scratch<std::uint64_t> total(engine_.device->arena(), 1);
  engine_.masking->count(mask.view(), total.data());
  return engine_.device->download(total.data());
}

double ResidentCloud::value_at(ResidentColumn& column, std::uint32_t point) {
  const std::uint32_t segment = point >> layout_.segment_shift;
  const std::size_t width = size_of(column.field().encoding.type);
  Column one(column.field(), 1);
  engine_.device->download(one.data(), column.segment(segment).data() + (point - layout_.first_of(segment)) * width,
                           width);
  return one.value(0);
}

PositionView ResidentCloud::position(const Schema& schema) {
  return {view(*schema.position[0]), view(*schema.position[1]), view(*schema.position[2])};
}

const ColumnPtr& ResidentCloud::places_in_file() {
  if (places_in_file_) return places_in_file_;
  const Subset* subset = subset_of(header_);
  const bool is_wide = (subset != nullptr ? subset->source_points() : first_index_ + layout_.points) > max_points;
  const auto make = is_wide ? places_of<std::uint64_t> : places_of<std::uint32_t>;
  places_in_file_ = std::make_shared<ResidentColumn>(make(header_, layout_.points, first_index_));
  return places_in_file_;
}

std::vector<ColumnPtr> ResidentCloud::resident_columns(const Schema& schema) const {
  std::vector<ColumnPtr> columns = schema.all();
  if (places_in_file_) columns.push_back(places_in_file_);
  std::erase_if(columns, [](const ColumnPtr& column) { return !column->is_resident(); });
  return columns;
}

void ResidentCloud::index_columns() {
  for (const ColumnPtr& column : resident_columns(schema_))
    engine_.statistics->index_blocks(column->view(), live_.view());
}

Footprint ResidentCloud::measure(const Schema& schema) {
  Device& device = *engine_.device;
  const Mapping mapping(device);
  const PositionView axes = position(schema);
  Bounds bounds;
  std::array<std::vector<BlockRange>, 3> blocks;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const KeyRange extent = device.download(axes[axis].extent);
    if (extent.empty()) return {};
    bounds.min[axis] = value_of(axes[axis].encoding, extent.low);
    bounds.max[axis] = value_of(axes[axis].encoding, extent.high);
    blocks[axis].resize(layout_.blocks());
    device.download(blocks[axis].data(), axes[axis].blocks, blocks[axis].size() * sizeof(BlockRange));
  }
  // A scan is a surface, which covers about the largest face of each block's box.
  std::vector<double> spacings;
  for (std::uint32_t block = 0; block < layout_.blocks(); ++block) {
    const double points = blocks[0][block].points;
    if (points == 0) continue;
    std::array<double, 3> sides{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const KeyRange keys = blocks[axis][block].finite;
      sides[axis] = value_of(axes[axis].encoding, keys.high) - value_of(axes[axis].encoding, keys.low);
    }
    std::ranges::sort(sides);
    spacings.push_back(std::max(std::sqrt(sides[2]) * std::sqrt(sides[1] / points), sides[2] / points));
  }
  const auto median = spacings.begin() + std::ssize(spacings) / 2;
  std::ranges::nth_element(spacings, median);
  return {bounds, *median};
}

std::vector<std::uint8_t> ResidentCloud::in_file_order(const Mask& mask) {
  Device& device = *engine_.device;
  const Mapping mapping(device);
  std::vector<std::uint8_t> bits((header_.size + 7) / 8);
  if (!source_index_) {
    device.download(bits.data(), mask.view().bits, bits.size());
    return bits;
  }
  const Scratch<std::uint8_t> ordered(device.arena(), std::size_t{layout_.blocks()} * block_groups);
  engine_.arranging->mask_in_file_order(mask.view(), source_index_->view(), ordered.data());
  device.download(bits.data(), ordered.data(), bits.size());
  return bits;
}

Column ResidentCloud::download(ResidentColumn& column) {
  if (column.source()) return *column.source();
  Device& device = *engine_.device;
  const Mapping mapping(device);
  const Layout filled{header_.size, layout_.segment_shift};
  Column result(column.field(), filled.points);
  const std::size_t width = size_of(column.field().encoding.type);
  for (std::uint32_t segment = 0; segment < filled.segments(); ++segment) {
    const std::size_t bytes = filled.points_in(segment) * width;
    const Scratch<std::byte> ordered(device.arena(), source_index_ ? bytes : 0);
    if (source_index_) {
      engine_.arranging->permute(column.view(), layout_, segment, source_index_->segment(segment).data<std::uint32_t>(),
                                 Move::scatter, ordered.data());
    }
    device.download(result.data() + layout_.first_of(segment) * width,
                    source_index_ ? ordered.data() : column.segment(segment).data(), bytes);
  }
  return result;
}

}  // namespace cloudsieve

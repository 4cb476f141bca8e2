// The part of ResidentCloud that moves points about within their segments: the sort, Apply and its undo.

#include <stdexcept>

#include "core/error.hpp"
#include "pipeline/resident_cloud.hpp"

namespace cloudsieve {

void ResidentCloud::permute(ResidentColumn& column, std::uint32_t segment, const std::uint32_t* places, Move move,
                            std::byte* spare) {
  engine_.arranging->permute(column.overwrite(), layout_, segment, places, move, spare);
  engine_.device->copy(column.segment(segment).data(), spare,
                       layout_.points_in(segment) * size_of(column.field().encoding.type));
}

void ResidentCloud::gather(ResidentColumn& column, ResidentColumn& places, const Progress& progress) {
  const Scratch<std::byte> spare(engine_.device->arena(), layout_.points_in(0) * size_of(column.field().encoding.type));
  for (std::uint32_t segment = 0; segment < layout_.segments(); ++segment) {
    piece(progress, (segment + 1.0) / layout_.segments(),
          [&] { permute(column, segment, places.segment(segment).data<std::uint32_t>(), Move::gather, spare.data()); });
  }
}

void ResidentCloud::sort_spatially(const Progress& progress) {
  auto places = std::make_shared<ResidentColumn>(Field{"source index", {ScalarType::uint32}});
  places->allocate(*engine_.device, layout_, part_of(progress, 0, 0));
  for (std::uint32_t segment = 0; segment < layout_.segments(); ++segment) {
    piece(progress, 0.7 * (segment + 1) / layout_.segments(), [&] {
      engine_.arranging->spatial_order(position(schema_), live_.view(), layout_, segment,
                                       places->segment(segment).data<std::uint32_t>());
    });
  }
  const std::vector<ColumnPtr> columns = resident_columns(schema_);
  const double share = 0.3 / static_cast<double>(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i)
    gather(*columns[i], *places, part_of(progress, 0.7 + share * i, 0.7 + share * (i + 1)));
  source_index_ = std::move(places);
}

void ResidentCloud::partition(const Mask& kept, const Schema& schema, Move move, const Progress& progress) {
  Device& device = *engine_.device;
  std::vector<ColumnPtr> columns = resident_columns(schema);
  columns.push_back(source_index_);
  std::size_t widest = 0;
  for (const ColumnPtr& column : columns) widest = std::max(widest, size_of(column->field().encoding.type));
  // All memory is taken before anything moves, so that running out leaves the cloud as it was. The scratch of this
  // first piece serves index_columns() afterwards.
  piece(progress, 0, [&] { engine_.statistics->index_blocks(source_index_->view(), live_.view()); });
  const Scratch<std::uint32_t> places(device.arena(), layout_.points_in(0));
  const Scratch<std::byte> spare(device.arena(), layout_.points_in(0) * widest);

  // A piece is one column of one segment.
  const std::size_t pieces = layout_.segments() * columns.size();
  std::optional<std::uint32_t> placed;
  const auto move_piece = [&](std::size_t number, Move way) {
    const auto segment = static_cast<std::uint32_t>(number / columns.size());
    if (placed != segment) engine_.arranging->partition_places(kept.view(), layout_, segment, places.data());
    placed = segment;
    permute(*columns[number % columns.size()], segment, places.data(), way, spare.data());
  };
  const auto share = [&](std::size_t done) { return static_cast<double>(done) / static_cast<double>(pieces); };
  std::size_t done = 0;
  try {
    while (done < pieces) {
      piece(progress, share(done + 1), [&] {
        move_piece(done, move);
        ++done;
      });
    }
  } catch (...) {
    while (done-- > 0) {
      try {
        piece(progress, share(done), [&] { move_piece(done, move == Move::gather ? Move::scatter : Move::gather); });
      } catch (const Cancelled&) {
        continue;
      }
    }
    throw;
  }
}

ResidentCloud::Applied ResidentCloud::apply(const Mask& kept, Schema schema, const Progress& progress) {
  if (!source_index_) throw std::logic_error("Apply needs a cloud in spatial order");
  Device& device = *engine_.device;
  Applied applied{Mask(device, layout_), Mask(device, layout_)};
  piece(progress, 0, [&] {
    const PointTest copy{.output = applied.kept.overwrite()};
    engine_.masking->filter(kept.view(), {&copy, 1});
    engine_.arranging->partition_mask(kept.view(), layout_, applied.live.overwrite());
  });
  partition(kept, schema, Move::scatter, progress);
  const Mapping mapping(device);
  applied.schema = std::exchange(schema_, std::move(schema));
  std::swap(live_, applied.live);
  index_columns();
  device.arena().trim();
  return applied;
}

void ResidentCloud::undo(Applied& applied, const Progress& progress) {
  partition(applied.kept, schema_, Move::gather, progress);
  const Mapping mapping(*engine_.device);
  schema_ = std::move(applied.schema);
  live_ = std::move(applied.live);
  index_columns();
  engine_.device->arena().trim();
}

}  // namespace cloudsieve

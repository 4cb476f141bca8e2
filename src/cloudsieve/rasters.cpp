#include "cloudsieve/rasters.hpp"

#include "cloudsieve/detail/state.hpp"
#include "core/interruption.hpp"
#include "formats/geotiff/geotiff.hpp"
#include "pipeline/rasterising.hpp"
#include "pipeline/volume_text.hpp"

namespace cloudsieve::v1 {

struct detail::RasterParts {
  RasterGrid grid;  ///< Without its values.
  Crs crs;
  Bytes values;

  GeoRaster shared() && { return GeoRaster(std::make_shared<const RasterParts>(std::move(*this))); }
  static const RasterParts& of(const GeoRaster& raster) {
    if (!raster.parts_) refuse("the raster has been moved from");
    return *raster.parts_;
  }
};

using namespace detail;

namespace {

static_assert(static_cast<int>(CellReduction::density) == static_cast<int>(Reduction::density));

struct NamedHeights {
  RasterGrid heights;
  std::string name;
};

NamedHeights heights_of(const Cloud& cloud, const VolumeSpec& spec) {
  return Access::state_of(cloud)->with_pipeline([&](Pipeline& pipeline) {
    return NamedHeights{rasterise(pipeline, spec.surfaces()), pipeline.cloud().header().name};
  });
}

GeoRaster uploaded(const Cloud& cloud, RasterGrid grid, Stream stream) {
  const std::vector<float> values = std::exchange(grid.values, {});
  State& state = *Access::state_of(cloud);
  Bytes bytes = state.with_pipeline([&](Pipeline& pipeline) {
    Device& device = *pipeline.cloud().engine().device;
    return state.result(values.size() * sizeof(float), stream, [&](std::byte* memory) {
      device.copy(memory, values.data(), values.size() * sizeof(float));
      device.wait();
    });
  });
  return RasterParts{std::move(grid), cloud.crs(), std::move(bytes)}.shared();
}

VolumeReport volume_of(const Cloud& cloud, const Cloud* other, const VolumeSpec& spec, Stream stream) {
  return translating([&] {
    const NamedHeights top = heights_of(cloud, spec);
    if (spec.outline.empty()) require_cells(top.heights, top.name);
    const NamedHeights bottom = other != nullptr ? heights_of(*other, spec) : NamedHeights();
    const Surface base{bottom.heights, bottom.name};
    Volume volume = measure_volume({top.heights, top.name}, other != nullptr ? &base : nullptr, spec);
    return VolumeReport{volume.above,
                        volume.below,
                        volume.area,
                        volume.area_unmatched,
                        VolumeUnits(top.heights.crs).cubic_metres,
                        uploaded(cloud, std::move(volume.difference), stream),
                        std::move(volume.warnings)};
  });
}

}  // namespace

std::size_t GeoRaster::columns() const { return RasterParts::of(*this).grid.cells.columns(); }
std::size_t GeoRaster::rows() const { return RasterParts::of(*this).grid.cells.rows(); }
double GeoRaster::cell() const { return RasterParts::of(*this).grid.cell; }
double GeoRaster::west() const { return RasterParts::of(*this).grid.west(); }
double GeoRaster::north() const { return RasterParts::of(*this).grid.north(); }
const Crs& GeoRaster::crs() const { return RasterParts::of(*this).crs; }
const Bytes& GeoRaster::bytes() const { return RasterParts::of(*this).values; }

std::vector<float> GeoRaster::download() const {
  std::vector<float> values(columns() * rows());
  bytes().copy_to_host(values.data());
  return values;
}

GeoRaster raster_of(const Cloud& cloud, const RasterOptions& options, Stream stream) {
  const RasterSpec spec{options.cell, options.value, static_cast<Reduction>(options.reduce), options.fill};
  State& state = *Access::state_of(cloud);
  RasterParts parts = state.with_pipeline([&](Pipeline& pipeline) {
    spec.check();
    pipeline.finish();
    RasterGrid grid = blank_raster(pipeline, spec, pipeline.wait_for_numbers().bounds);
    require_cells(grid, pipeline.cloud().header().name);
    const Scratch<float> values = queue_raster(pipeline, spec, grid.cells);
    const std::size_t size = grid.cells.size() * sizeof(float);
    const auto copy = [&](std::byte* memory) { pipeline.cloud().engine().device->copy(memory, values.data(), size); };
    return RasterParts{std::move(grid), {}, state.result(size, stream, copy)};
  });
  parts.crs = cloud.crs();
  return std::move(parts).shared();
}

std::vector<std::string> write_raster(const GeoRaster& raster, const std::filesystem::path& file, bool force) {
  return translating([&] {
    check_geotiff_path(file, force);
    RasterGrid grid = RasterParts::of(raster).grid;
    grid.values = raster.download();
    OutputFile output(file, force);
    std::vector<std::string> warnings = write_geotiff(grid, output, interruption());
    output.commit();
    return warnings;
  });
}

VolumeReport volume_over_rim(const Cloud& cloud, const VolumeOptions& options, Stream stream) {
  return volume_of(cloud, nullptr, {options.cell, options.fill, Base::rim, 0, options.outline}, stream);
}

VolumeReport volume_over_level(const Cloud& cloud, double level, const VolumeOptions& options, Stream stream) {
  return volume_of(cloud, nullptr, {options.cell, options.fill, Base::level, level, options.outline}, stream);
}

VolumeReport volume_against(const Cloud& cloud, const Cloud& base, const VolumeOptions& options, Stream stream) {
  return volume_of(cloud, &base, {options.cell, options.fill, Base::surface, 0, options.outline}, stream);
}

}  // namespace cloudsieve::v1

#include "pipeline/rasterising.hpp"

#include "core/crs/definition.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "memory/free_memory.hpp"
#include "memory/gpu_failure.hpp"
#include "steps/bound.hpp"

namespace cloudsieve {
namespace {

const ColumnPtr& values_of(Pipeline& pipeline, const RasterSpec& spec) {
  return pipeline.stack().schema().require(spec.value, pipeline.cloud().header().name);
}

std::string description_of(const RasterSpec& spec, const std::string& field) {
  if (is_count(spec.reduction) && field == "z") return fmt::format("{} of points", name_of(spec.reduction));
  return fmt::format("{} of {}", name_of(spec.reduction), field);
}

}  // namespace

RasterGrid blank_raster(Pipeline& pipeline, const RasterSpec& spec, const std::optional<Bounds>& box) {
  spec.check();
  if (!pipeline.crs().definition().of_files.empty()) {
    throw Error("the files of {} are in different coordinate systems, so they share no cells; add --reproject",
                pipeline.cloud().header().name);
  }
  const auto& [x, y, z] = pipeline.stack().schema().position;
  const CellRange cells = box ? cells_of(*box, spec.cell, {x->field().encoding, y->field().encoding}) : CellRange{};
  return {.cell = spec.cell,
          .cells = cells.common(spec.within.value_or(cells)),
          .crs = pipeline.crs(),
          .description = description_of(spec, values_of(pipeline, spec)->field().name)};
}

Tallies plan_tallies(const RasterSpec& spec, const CellRange& cells, const Encoding& values) {
  const Tallies tallies{cells, spec.cell, spec.reduction, values};
  // On the CPU the values are there twice.
  const std::size_t bytes = tallies.words_per_cell() * sizeof *tallies.words + 2 * sizeof(float) +
                            (spec.reach() > 0 ? Gridding::fill_bytes_per_cell : 0);
  check_fits(cells, spec.cell, static_cast<double>(bytes), static_cast<double>(free_host_memory()));
  return tallies;
}

void finish_raster(Gridding& gridding, const Tallies& tallies, const RasterSpec& spec, const CellRange& cells,
                   float* values) {
  gridding.reduce(tallies, cells, values);
  if (spec.reach() > 0) gridding.fill(values, cells, spec.fill_radius(), spec.reach());
}

Scratch<float> queue_raster(Pipeline& pipeline, const RasterSpec& spec, const CellRange& cells) {
  pipeline.make_exact({&values_of(pipeline, spec), 1});
  ResidentCloud& cloud = pipeline.cloud();
  Device& device = *cloud.engine().device;
  const Mapping mapping(device);
  pipeline.evaluate();
  Tallies tallies = plan_tallies(spec, cells, values_of(pipeline, spec)->field().encoding);
  const Schema& schema = pipeline.stack().schema();
  const PositionView position = cloud.position(schema);
  TalliedPoints points{position[0], position[1], cloud.view(*values_of(pipeline, spec))};
  const MaskView kept = pipeline.stack().mask().view();
  points.kept = kept.bits;
  points.groups = kept.blocks * block_groups;
  try {
    const Scratch<std::uint64_t> words(device.arena(), cells.size() * tallies.words_per_cell());
    Scratch<float> values(device.arena(), cells.size());
    tallies.words = words.data();
    const auto gridding = algorithms_for<Gridding>(device);
    gridding->clear(tallies);
    gridding->add(points, tallies);
    finish_raster(*gridding, tallies, spec, cells, values.data());
    return values;
  } catch (const OutOfGpuMemory&) {
    throw OutOfGpuMemory(
        "{} by {} cells of {} do not fit the GPU's free memory; give a larger --cell, or --backend cpu",
        with_commas(cells.columns()), with_commas(cells.rows()), spec.cell);
  }
}

RasterGrid rasterise(Pipeline& pipeline, const RasterSpec& spec) {
  pipeline.finish();
  RasterGrid raster = blank_raster(pipeline, spec, pipeline.wait_for_numbers().bounds);
  if (raster.cells.empty()) return raster;
  const Scratch<float> values = queue_raster(pipeline, spec, raster.cells);
  raster.values.resize(raster.cells.size());
  pipeline.cloud().engine().device->download(raster.values.data(), values.data(), raster.values.size() * sizeof(float));
  return raster;
}

void require_cells(const RasterGrid& raster, std::string_view cloud) {
  if (raster.cells.empty()) throw Error("no point of {} is kept, so there are no cells; loosen the steps", cloud);
}

}  // namespace cloudsieve

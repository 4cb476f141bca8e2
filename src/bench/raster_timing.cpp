#include "bench/raster_timing.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include "formats/geotiff/geotiff.hpp"
#include "pipeline/rasterising.hpp"

namespace cloudsieve {

RasterTimes time_raster(Pipeline& pipeline, double cell) {
  const auto median_ms = [&](const auto& work) {
    std::array<double, 3> times{};
    for (double& time : times) {
      pipeline.cloud().engine().device->arena().trim();
      const auto start = std::chrono::steady_clock::now();
      work();
      time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }
    std::ranges::sort(times);
    return times[1];
  };
  const RasterGrid raster = rasterise(pipeline, {.cell = cell});
  require_cells(raster, pipeline.cloud().header().name);
  return {raster.cells.size(), median_ms([&] { rasterise(pipeline, {.cell = cell}); }),
          median_ms([&] { rasterise(pipeline, {.cell = cell, .fill = 10 * cell}); }), median_ms([&] {
            // It is never committed, and so never gets this name.
            OutputFile file(std::filesystem::temp_directory_path() / "cloudsieve-bench.tif", /*force=*/true);
            write_geotiff(raster, file);
          })};
}

}  // namespace cloudsieve

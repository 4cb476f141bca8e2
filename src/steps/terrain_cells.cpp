#include "steps/terrain_cells.hpp"

#include "core/crs/definition.hpp"
#include "core/crs/units.hpp"

namespace cloudsieve {

TerrainCells terrain_cells(const Step& step, const Incoming& incoming) {
  const CoordinateSystem& crs = incoming.crs;
  if (crs.is_geographic() || !crs.definition().of_files.empty())
    throw Error("--{} cannot lay cells over {}: {}", step.kind->name, incoming.name, distortion(crs).value_or(""));
  const auto& across = crs.horizontal_unit();
  const auto& up = height_unit(crs);
  return {step.number(0), across && up ? up->size / across->size : 1};
}

}  // namespace cloudsieve

#pragma once

// What the steps that model the ground share.

#include "compute/spatial/terrain/terrain.hpp"
#include "steps/plan.hpp"

namespace cloudsieve {

inline constexpr Number ground_class = 2;

inline constexpr Parameter cell_parameter{.name = "cell",
                                          .label = "Cell",
                                          .type = Parameter::Type::length,
                                          .initial = "1",
                                          .help = "The side of the cells that the ground is modelled in",
                                          .is_optional = true,
                                          .along = Parameter::Along::ground,
                                          .usual = {0.2, 5}};

/// For a step whose first parameter is that one. Throws an Error if x and y are not lengths in one system.
TerrainCells terrain_cells(const Step& step, const Incoming& incoming);

}  // namespace cloudsieve

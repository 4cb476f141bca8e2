#pragma once

#include <array>
#include <optional>

#include "compute/spatial/point_set.hpp"
#include "core/progress.hpp"

namespace cloudsieve {

/// a, b, c and d of the plane ax + by + cz + d = 0 that has the most points within `distance`, refitted to them. Its
/// normal is of unit length, points upward, and is at most `degrees` from z. Nothing if the points lie on one line. The
/// result depends neither on their order nor on the device.
std::optional<std::array<double, 4>> fit_dominant_plane(Device& device, const PointSet& set, double distance,
                                                        double degrees, const Progress& progress);

}  // namespace cloudsieve

#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/coordinate_system.hpp"
#include "core/matrix.hpp"

namespace cloudsieve {

/// A common unit under PROJ's name for it, however a file spells it, or else the unit as it is given. Nothing if the
/// size is not a positive number.
std::optional<Unit> make_unit(std::string name, double size, bool is_angle = false);
Unit metre();
Unit degree();

/// For a label: "m", "ft", "ftUS", "°", or a rarer unit's name.
std::string symbol_of(const Unit& unit);

/// Most files state no unit for z. It is then that of x and y, or the metre if those are angles.
std::optional<Unit> likely_height_unit(const std::optional<Unit>& horizontal, const std::optional<Unit>& vertical);
/// The unit of z, stated or likely.
const std::optional<Unit>& height_unit(const CoordinateSystem& crs);

/// `crs`, with `unit` for each axis that has none.
CoordinateSystem with_default_unit(const CoordinateSystem& crs, const Unit& unit);

/// The unit for lengths in any direction: that of x and y, or the metre if those are angles. Nothing if an axis has
/// none.
std::optional<Unit> length_unit(const CoordinateSystem& crs);

/// The way from one position to another, east, north and up, all in length_unit(crs). With no such unit, it is their
/// difference.
std::array<double, 3> displacement(const CoordinateSystem& crs, const std::array<double, 3>& from,
                                   const std::array<double, 3>& to);

/// Why distances between positions are not true ones, with the way out, or nothing if they are.
std::optional<std::string> distortion(const CoordinateSystem& crs);

/// The system of points once `matrix` has moved them. Shifts and turns are taken for corrections within the system. A
/// scale from one common unit to another gives the same system in that unit. Any other loses it, with a warning.
CoordinateSystem moved_system(const CoordinateSystem& crs, const Matrix& matrix, std::vector<std::string>& warnings);

}  // namespace cloudsieve

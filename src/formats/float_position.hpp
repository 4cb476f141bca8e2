#pragma once

#include <functional>

#include "core/table.hpp"

// Steps move points in float64. Those that were read as float32 are written so again where that costs them nothing,
// since PCL and Open3D read no other type from PCD.
namespace cloudsieve::formats {

/// The greatest magnitude of a coordinate of the finite points, whose position is float32.
double reach_of(const Table& table);

/// Has a table remember that its position is float32, if it is. The first call counts. For a slice, `whole_reach` gives
/// reach_of() for the whole input, so that all of it is written alike.
void note_float32_position(Table& table, std::function<double()> whole_reach = {});

/// Whether the position was read as float32, and that type still holds it about as finely: it has been turned or
/// scaled, and shifted by no more than a few times its own reach.
bool stays_float32(const Table& table);

}  // namespace cloudsieve::formats

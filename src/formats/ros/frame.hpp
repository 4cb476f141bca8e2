#pragma once

#include "formats/ros/messages.hpp"

// What is done to one message's points.
namespace cloudsieve::formats::ros {

/// The position's columns, which share their numbers with the table's. Throws if it has none.
Table position_of(const Table& table);

/// Counts the points at the sensor itself, which is how many drivers say that a beam had no return. With `drops`, their
/// position becomes NaN, so that the others keep their indices.
std::uint64_t find_zero_returns(Table& table, bool drops);

/// Moves the position, and turns the normals.
void move_points(Table& table, const Matrix& matrix);

}  // namespace cloudsieve::formats::ros

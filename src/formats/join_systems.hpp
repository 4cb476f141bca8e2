#pragma once

#include <cstddef>

#include "core/table.hpp"

namespace cloudsieve::formats {

/// Gives a table of several files the system of one of its parts, and a warning for each that disagrees with it.
/// Returns the number of that part.
std::size_t join_systems(Table& table);

}  // namespace cloudsieve::formats

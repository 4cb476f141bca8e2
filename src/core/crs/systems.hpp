#pragma once

#include <string_view>

#include "core/coordinate_system.hpp"

namespace cloudsieve {

/// The system that a file states, as WKT or by a code. Any other text is kept, and taken for a name.
CoordinateSystem stated_system(std::string_view text);

/// Whether points in the two can stand side by side. What only one of them states is no disagreement.
bool agree(const CoordinateSystem& a, const CoordinateSystem& b);

}  // namespace cloudsieve

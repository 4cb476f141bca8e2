#pragma once

#include <optional>
#include <string>

#include "core/coordinate_system.hpp"

namespace cloudsieve {

/// For a cloud that is measured against a reference. Throws where their systems are known to differ, and returns a
/// warning where they well may.
std::optional<std::string> check_comparable(const std::string& cloud, const CoordinateSystem& crs,
                                            const std::string& reference, const CoordinateSystem& other);

}  // namespace cloudsieve

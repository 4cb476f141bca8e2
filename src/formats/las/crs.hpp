#pragma once

#include <string>
#include <vector>

#include "core/coordinate_system.hpp"
#include "formats/las/header.hpp"

namespace cloudsieve::formats::las {

CoordinateSystem coordinate_system(const Header& header);

/// Makes the header's records state `crs`, in the form that its version and point format call for. `old_format`
/// is the point format that the records were written for.
void set_coordinate_system(Header& header, const CoordinateSystem& crs, int old_format,
                           std::vector<std::string>& warnings);

}  // namespace cloudsieve::formats::las

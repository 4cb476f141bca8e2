#pragma once

#include <string>
#include <vector>

#include "core/matrix.hpp"

namespace cloudsieve::formats::pcd {

/// The sensor's place and turn, "x y z qw qx qy qz", among points that Table::moved has moved. Warns of what cannot
/// follow them.
std::string moved_viewpoint(const std::string& viewpoint, const Matrix& moved, std::vector<std::string>& warnings);

}  // namespace cloudsieve::formats::pcd

#pragma once

#include <string>
#include <vector>

#include "core/table.hpp"

namespace cloudsieve::formats {

/// "a.laz and 3 more".
std::string name_of_files(const std::string& first, std::size_t count);

/// The tables of one or more files as one cloud, with its name, parts and coordinate system. It takes their columns.
Table join_files(std::vector<Table>& files);

}  // namespace cloudsieve::formats

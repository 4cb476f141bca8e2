#pragma once

#include <string>
#include <vector>

#include "core/table.hpp"

namespace cloudsieve::formats {

/// "a.laz and 3 more".
std::string name_of_files(const std::string& first, std::size_t count);

/// The tables of one or more files as one cloud, with its name, parts and coordinate system. It takes their columns.
/// Scan angles, GPS times and intensities come to mean the same in all, and `file` numbers them, on request.
Table join_files(std::vector<Table>& files);

/// More points of the file with this number, as join_files() would have made them had it given `model`.
Table joined_like(Table slice, std::size_t file, const Table& model);

}  // namespace cloudsieve::formats

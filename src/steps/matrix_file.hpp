#pragma once

#include <filesystem>
#include <vector>

namespace cloudsieve {

/// The 12 or 16 numbers of a text file, row by row: in rows of four, or all in one. Blanks, commas, semicolons and
/// brackets part them, and what follows a # is left out, as is a title above them. Anything else throws an Error.
std::vector<double> read_matrix(const std::filesystem::path& file);

}  // namespace cloudsieve

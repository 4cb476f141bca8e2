#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/coordinate_system.hpp"

namespace cloudsieve {

inline constexpr std::size_t longest_system_name = 200;

/// Why PROJ cannot be used here, if it cannot. No file's system is then understood, and parse_system throws this.
const std::optional<std::string>& obstacle_to_proj();

/// The system that a file states, as WKT, a code or a PROJ string. Any other text is kept, and taken for a name.
CoordinateSystem stated_system(std::string_view text);

/// The system that a user asks for: anything that PROJ takes, a bare EPSG number, or "none". Throws a UsageError.
CoordinateSystem parse_system(std::string_view text);

/// What parse_system reads back: codes such as "EPSG:2154+5720" where there are some, and otherwise WKT.
std::string system_text(const CoordinateSystem& crs);

/// WKT version 1, which more programs read, if that can express it. Otherwise crs.wkt().
std::string plainest_wkt(const CoordinateSystem& crs);

/// Whether points in the two can stand side by side, however each is spelt. What only one of them states, such as a
/// vertical part, is no disagreement.
bool agree(const CoordinateSystem& a, const CoordinateSystem& b);

/// `crs`, for the points of several files that are each in their own system; see Definition::of_files.
CoordinateSystem with_files(const CoordinateSystem& crs, std::vector<CoordinateSystem> of_files);

/// For a message: the name in quotes, or else the unit.
std::string in_words(const CoordinateSystem& crs);

}  // namespace cloudsieve

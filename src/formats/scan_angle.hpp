#pragma once

#include <string>

#include "core/table.hpp"

// LAS has two scan angles: `scan_angle_rank`, in whole degrees, and from point format 6 on `scan_angle`, in steps.
namespace cloudsieve::formats {

inline constexpr double scan_angle_step = 0.006;  ///< Degrees.

/// Adds `scan_angle_degrees`, on request. It shares the stored numbers of the table's angle, so it costs nothing.
void offer_scan_angle_degrees(Table& table);

/// The field's name for people to read, with its unit where that would surprise them: "scan_angle (0.006°)".
std::string label_of(const Field& field);

bool has_scan_angle_rank(const Table& table);
bool has_scan_angle(const Table& table);

/// For a table with one of the angles that joins tables with the other: gives it both, with the rank on request.
void complete_scan_angles(Table& table);

}  // namespace cloudsieve::formats

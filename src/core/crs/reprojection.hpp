#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "core/coordinate_system.hpp"
#include "core/progress.hpp"

namespace cloudsieve {

/// Moves points from one system into another, each by the best transformation that is installed for its place.
/// Heights change only if both systems have a vertical part, or one is geocentric.
class Reprojection {
 public:
  /// Throws an Error if `from` is not understood.
  Reprojection(const CoordinateSystem& from, const CoordinateSystem& to);

  /// The system that the points are then in. Heights that do not change keep the vertical part that they had.
  [[nodiscard]] const CoordinateSystem& result() const { return result_; }
  /// False if the two systems differ only in how they are written.
  [[nodiscard]] bool moves_points() const;
  /// What is known to be amiss before any point is seen.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  /// Moves x, y and z in place, on all cores. Points that are not finite stay so, and one that cannot be moved is an
  /// Error. Returns a warning for each transformation that is only a ballpark one, or stood in for lack of a grid.
  [[nodiscard]] std::vector<std::string> apply(const std::array<std::span<double>, 3>& axes,
                                               const Progress& progress = {}) const;

 private:
  CoordinateSystem from_;
  CoordinateSystem result_;
  std::string source_wkt_;  ///< Of the axes that change.
  std::string target_wkt_;
  bool changes_heights_ = false;
  std::vector<std::string> warnings_;
};

/// The UTM zone of a place, in degrees, as --reproject takes it: "EPSG:32631".
std::string utm_zone(double longitude, double latitude);

}  // namespace cloudsieve

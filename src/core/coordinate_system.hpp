#pragma once

#include <memory>
#include <optional>
#include <string>

namespace cloudsieve {

/// What one step along an axis measures.
struct Unit {
  std::string name;  ///< PROJ's: "metre", "US survey foot", "degree".
  double size = 1;   ///< In metres, or for an angle in radians.
  bool is_angle = false;

  bool operator==(const Unit&) const = default;
};

/// What a cloud's positions mean: nothing; only their units; a system that PROJ knows; or text that it does not, which
/// is carried as it is. x is always east or longitude. It never changes, so copies are cheap and any thread may read
/// it. core/crs/ makes, compares and transforms between them.
class CoordinateSystem {
 public:
  struct Definition;

  CoordinateSystem() = default;
  explicit CoordinateSystem(Definition definition);

  /// For people. Empty where there is no system, though there may be units.
  [[nodiscard]] const std::string& name() const;
  /// As the file gave it, or else as PROJ writes it. Empty where there is none.
  [[nodiscard]] const std::string& wkt() const;
  /// The code of the horizontal part.
  [[nodiscard]] std::optional<unsigned> epsg() const;
  [[nodiscard]] const std::optional<Unit>& horizontal_unit() const;
  [[nodiscard]] const std::optional<Unit>& vertical_unit() const;
  /// Whether x and y are longitude and latitude.
  [[nodiscard]] bool is_geographic() const;
  /// Whether PROJ knows what it means, so that points can be reprojected from it.
  [[nodiscard]] bool is_understood() const;
  [[nodiscard]] const Definition& definition() const;

  /// Whether they are stated alike. Two that are not may still mean the same: see `agree`.
  bool operator==(const CoordinateSystem& other) const;

 private:
  std::shared_ptr<const Definition> definition_;
};

}  // namespace cloudsieve

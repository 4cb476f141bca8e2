#include "core/crs/units.hpp"

#include <fmt/format.h>
#include <geodesic.h>

#include <cmath>
#include <numbers>
#include <string_view>
#include <utility>

#include "core/crs/definition.hpp"
#include "core/crs/proj.hpp"
#include "core/crs/systems.hpp"

namespace cloudsieve {
namespace {

struct CommonUnit {
  std::string_view name;
  std::string_view symbol;
  double size;
  bool is_angle = false;

  [[nodiscard]] Unit unit() const { return {std::string(name), size, is_angle}; }
};

constexpr std::array<CommonUnit, 4> common_units{{{"metre", "m", 1},
                                                  {"foot", "ft", 0.3048},
                                                  {"US survey foot", "ftUS", 1200.0 / 3937},
                                                  {"degree", "°", std::numbers::pi / 180, true}}};

/// A centimetre at a northing of 5,000 km.
constexpr double exactly = 2e-9;
/// The scale of a registration, or of a rotation that was typed with few digits, leaves the unit as it is.
constexpr double roughly = 1e-3;

/// The nearest common unit, if it is within `tolerance` of that size.
std::optional<Unit> common_unit(double size, bool is_angle, double tolerance) {
  std::optional<Unit> nearest;
  for (const CommonUnit& common : common_units) {
    const double error = std::abs(size / common.size - 1);
    if (common.is_angle != is_angle || !(error <= tolerance)) continue;
    nearest = common.unit();
    tolerance = error;
  }
  return nearest;
}

/// The unit of an axis whose numbers have been multiplied by `factor`.
std::optional<Unit> scaled_unit(const std::optional<Unit>& unit, double factor, double tolerance) {
  if (!unit) return std::nullopt;
  if (auto common = common_unit(unit->size / factor, unit->is_angle, exactly)) return common;
  return std::abs(factor - 1) <= roughly ? unit : common_unit(unit->size / factor, unit->is_angle, tolerance);
}

/// Null if one system cannot have these units. The vertical part is left out where its unit is unknown.
proj::Object in_units(const CoordinateSystem& crs, const Unit& horizontal, const std::optional<Unit>& vertical) {
  proj::Parts parts(crs);
  if (!parts.horizontal || (parts.is_geocentric() && vertical != horizontal)) return nullptr;
  if (parts.is_3d() && vertical != horizontal) parts.horizontal = parts.flat();
  if (horizontal != crs.horizontal_unit() || parts.is_3d())
    parts.horizontal = proj::with_unit(parts.horizontal, horizontal);
  parts.vertical = parts.vertical && vertical ? proj::with_unit(parts.vertical, *vertical) : nullptr;
  return parts.joined();
}

CoordinateSystem scaled_system(const CoordinateSystem& crs, const Matrix& matrix, std::vector<std::string>& warnings) {
  std::array<double, 3> factors{};
  bool same_scale = true;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    factors[axis] = std::hypot(matrix[axis][0], matrix[axis][1], matrix[axis][2]);
    same_scale = same_scale && std::abs(factors[axis] - 1) <= roughly;
  }
  const auto across = [&](double tolerance) {
    const auto unit = scaled_unit(crs.horizontal_unit(), factors[0], tolerance);
    return unit == scaled_unit(crs.horizontal_unit(), factors[1], tolerance) ? unit : std::nullopt;
  };
  const auto horizontal = across(exactly);
  // Heights are small numbers, for which the two feet are as good as one.
  const auto up = scaled_unit(height_unit(crs), factors[2], 1e-5);
  if (same_scale && horizontal == crs.horizontal_unit() && up == height_unit(crs)) return crs;

  CoordinateSystem::Definition moved{.horizontal_unit = across(1e-5)};
  if (crs.vertical_unit()) moved.vertical_unit = up;
  if (horizontal && horizontal == crs.horizontal_unit() && !crs.vertical_unit()) {
    moved = crs.definition();
  } else if (const proj::Object kept = horizontal && crs.is_understood() ? in_units(crs, *horizontal, up) : nullptr) {
    moved = proj::definition_of(kept);
    if (!moved.vertical_unit && proj::Parts(crs).has_heights())
      warnings.push_back(
          fmt::format("scaled heights no longer fit {}, so its vertical part was dropped", in_words(crs)));
  } else if (!crs.name().empty()) {
    std::string way_out = "--reproject changes units, and --crs declares a system";
    if (const auto &from = crs.horizontal_unit(), &to = moved.horizontal_unit;
        from && to && from != to && !horizontal) {
      way_out = fmt::format("the exact scale from {} to {}, which keeps it, is {:.12g}", symbol_of(*from),
                            symbol_of(*to), from->size / to->size);
    }
    warnings.push_back(fmt::format("scaled positions no longer fit the coordinate system {}, so it was dropped; {}",
                                   in_words(crs), way_out));
  }
  moved.height_unit = up;
  return CoordinateSystem(std::move(moved));
}

}  // namespace

std::optional<Unit> make_unit(std::string name, double size, bool is_angle) {
  if (!std::isnormal(size) || size < 0) return std::nullopt;
  // Files round the US survey foot to as few as seven digits.
  return common_unit(size, is_angle, 1e-7).value_or(Unit{std::move(name), size, is_angle});
}

Unit metre() { return common_units.front().unit(); }
Unit degree() { return common_units.back().unit(); }

std::string symbol_of(const Unit& unit) {
  for (const CommonUnit& common : common_units) {
    if (common.unit() == unit) return std::string(common.symbol);
  }
  return unit.name;
}

std::optional<Unit> likely_height_unit(const std::optional<Unit>& horizontal, const std::optional<Unit>& vertical) {
  if (vertical) return vertical;
  return horizontal && horizontal->is_angle ? metre() : horizontal;
}

const std::optional<Unit>& height_unit(const CoordinateSystem& crs) { return crs.definition().height_unit; }

CoordinateSystem with_default_unit(const CoordinateSystem& crs, const Unit& unit) {
  CoordinateSystem::Definition definition = crs.definition();
  if (!definition.horizontal_unit) definition.horizontal_unit = unit;
  if (!definition.vertical_unit) definition.vertical_unit = definition.height_unit = unit;
  return CoordinateSystem(std::move(definition));
}

std::optional<Unit> length_unit(const CoordinateSystem& crs) {
  if (!height_unit(crs)) return std::nullopt;
  return crs.is_geographic() ? metre() : crs.horizontal_unit();
}

std::array<double, 3> displacement(const CoordinateSystem& crs, const std::array<double, 3>& from,
                                   const std::array<double, 3>& to) {
  std::array way{to[0] - from[0], to[1] - from[1], to[2] - from[2]};
  const auto unit = length_unit(crs);
  const auto& across = crs.horizontal_unit();
  const auto& up = height_unit(crs);
  if (!unit || !across || !up) return way;
  way[2] *= up->size / unit->size;
  if (!across->is_angle) return way;

  // On the ellipsoid of WGS 84, from which the Earth's others differ by about 0.01%.
  geod_geodesic earth{};
  reinterpret_cast<decltype(&geod_init)>(proj::symbol("geod_init"))(&earth, 6378137, 1 / 298.257223563);
  const double degrees = across->size / degree().size;
  double length = 0;
  double azimuth = 0;
  reinterpret_cast<decltype(&geod_inverse)>(proj::symbol("geod_inverse"))(
      &earth, from[1] * degrees, from[0] * degrees, to[1] * degrees, to[0] * degrees, &length, &azimuth, nullptr);
  return {length * std::sin(azimuth * degree().size), length * std::cos(azimuth * degree().size), way[2]};
}

std::optional<std::string> distortion(const CoordinateSystem& crs) {
  if (!crs.definition().of_files.empty()) return "the files are in different systems; put --reproject before it";
  if (crs.is_geographic()) return "x and y are degrees and z is not; put --reproject before it";
  const auto& across = crs.horizontal_unit();
  const auto& up = height_unit(crs);
  if (!across || !up || std::abs(up->size / across->size - 1) <= roughly) return std::nullopt;
  return fmt::format("x and y are in {} but z is in {}; put --scale 1,1,{:.12g} before it", symbol_of(*across),
                     symbol_of(*up), up->size / across->size);
}

CoordinateSystem moved_system(const CoordinateSystem& crs, const Matrix& matrix, std::vector<std::string>& warnings) {
  std::vector<CoordinateSystem> of_files = crs.definition().of_files;
  if (of_files.empty()) return scaled_system(crs, matrix, warnings);
  for (CoordinateSystem& each : of_files) each = scaled_system(each, matrix, warnings);
  return with_files(scaled_system(crs, matrix, warnings), std::move(of_files));
}

}  // namespace cloudsieve

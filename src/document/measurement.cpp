#include "document/measurement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "core/crs/units.hpp"
#include "pipeline/value_text.hpp"

namespace cloudsieve {
namespace {

std::string suffix_of(const std::optional<Unit>& unit) {
  return !unit ? "" : (unit->is_angle ? "" : " ") + symbol_of(*unit);
}

bool keeps_lengths(const Layer& layer) {
  const glm::dmat3 axes(layer.matrix);
  const glm::dmat3 excess = glm::transpose(axes) * axes - glm::dmat3(1);
  return glm::length(excess[0]) + glm::length(excess[1]) + glm::length(excess[2]) < 1e-4;
}

/// That of the points as they are drawn: none, if the layer's matrix scales them.
CoordinateSystem drawn_system(const Layer& layer) {
  return keeps_lengths(layer) ? layer.pipeline->crs() : CoordinateSystem();
}

/// None, unless the points' layers have the same units.
CoordinateSystem system_of(const Measurement& points, std::span<const LayerPtr> layers) {
  std::optional<CoordinateSystem> shared;
  for (const MeasuredPoint& point : points) {
    const Layer* layer = find_layer(layers, point.layer);
    const CoordinateSystem crs = layer != nullptr ? drawn_system(*layer) : CoordinateSystem();
    if (shared && (shared->horizontal_unit() != crs.horizontal_unit() || height_unit(*shared) != height_unit(crs)))
      return {};
    shared = crs;
  }
  return shared.value_or(CoordinateSystem());
}

/// Of the finest grid that any of the points lies on. None if one lies on no grid.
std::optional<int> finest_decimals(const Measurement& points, std::span<const LayerPtr> layers) {
  int finest = 0;
  for (const MeasuredPoint& point : points) {
    const Layer* layer = find_layer(layers, point.layer);
    if (layer == nullptr) return std::nullopt;
    for (const std::optional<int> decimals : decimals_of(*layer)) {
      if (!decimals) return std::nullopt;
      finest = std::max(finest, *decimals);
    }
  }
  return finest;
}

/// In degrees, and as a grade unless that is absurdly steep.
std::string slope_text(double rise, double run) {
  std::string angle = fmt::format("{:.1f}°", std::round(10 * glm::degrees(std::atan2(rise, run))) / 10 + 0.0);
  if (std::abs(rise) >= 10 * run) return angle;
  return fmt::format("{} ({:.1f}%)", angle, std::round(1000 * rise / run) / 10 + 0.0);
}

std::string bearing_text(glm::dvec3 way) {
  return fmt::format("{:.1f}°", std::fmod(std::round(10 * glm::degrees(std::atan2(way.x, way.y))) + 3600, 3600) / 10);
}

MeasuredPoint::Anchor anchor_at(glm::dvec3 position, const Layer& layer) {
  const Matrix& rows = layer.pipeline->moved();
  if (std::isnan(rows[0][0])) return {position, layer.drawn_matrix(), layer.pipeline->crs()};
  return {position, layer.drawn_matrix() * transform_of(rows)};
}

}  // namespace

void MeasuredPoint::follow(const Layer& owner) {
  const Anchor now = anchor_at(position, owner);
  if (!anchor && owner.pipeline->stack().done() == owner.pipeline->steps().size()) anchor = now;
  if (!anchor) return;
  const glm::dvec3 moved = now.motion * (glm::inverse(anchor->motion) * glm::dvec4(anchor->position, 1));
  const bool is_still = now.motion == anchor->motion;
  is_lost = now.reprojected != anchor->reprojected || !(is_still || std::isfinite(moved.x + moved.y + moved.z));
  position = is_still || is_lost ? anchor->position : moved;
}

MeasuredPoint point_on(const Layer& layer, glm::dvec3 position) {
  const glm::dvec3 placed = layer.placed(position);
  return {placed, layer.id, anchor_at(placed, layer)};
}

bool is_shown(const Measurement& points, std::span<const LayerPtr> layers) {
  return std::ranges::all_of(points, [&](const MeasuredPoint& point) {
    const Layer* layer = find_layer(layers, point.layer);
    return layer != nullptr && layer->visible && !point.is_lost;
  });
}

std::vector<Reading> readings_of(const Measurement& points, glm::dvec3 zenith, std::span<const LayerPtr> layers) {
  const CoordinateSystem crs = system_of(points, layers);
  const auto way = [&](std::size_t start, std::size_t end) {
    const glm::dvec3 from = points[start].position;
    const glm::dvec3 to = points[end].position;
    return vector_of(displacement(crs, {from.x, from.y, from.z}, {to.x, to.y, to.z}));
  };
  if (points.size() == 3) {
    const double angle = std::atan2(glm::length(glm::cross(way(1, 0), way(1, 2))), glm::dot(way(1, 0), way(1, 2)));
    return {{"Angle", fmt::format("{:.2f}°", glm::degrees(angle))}};
  }
  const glm::dvec3 onward = way(0, 1);
  // Three decimals, more for what is too short for those, and fewer on a coarser grid.
  const auto text = [&](double value, const std::optional<Unit>& unit) {
    return rounded_text(value, std::min(10 * glm::length(onward), 1.0), finest_decimals(points, layers)) +
           suffix_of(unit);
  };
  const std::optional<Unit> unit = length_unit(crs);
  const double rise = glm::dot(onward, zenith);
  const double run = glm::length(onward - rise * zenith);
  // A difference of heights is in the heights' own unit.
  const bool is_height = unit && zenith.z != 0;
  std::vector<Reading> readings{
      {"Distance", text(glm::length(onward), unit)},
      {"Horizontal", text(run, unit)},
      {"Vertical", is_height ? text(std::abs(points[0].position.z - points[1].position.z), height_unit(crs))
                             : text(std::abs(rise), unit)},
      {"Slope", slope_text(rise, run)}};
  if (zenith.z > 0 && run > 0) readings.push_back({"Bearing", bearing_text(onward)});
  return readings;
}

std::array<std::optional<int>, 3> decimals_of(const Layer& layer) {
  if (!keeps_lengths(layer)) return {};
  const std::vector<ColumnPtr>& columns = layer.pipeline->stack().schema().columns;
  const auto along = [&](std::size_t axis) { return grid_decimals(columns[axis]->field().encoding); };
  return {along(0), along(1), along(2)};
}

std::string unit_of(const Layer& layer, std::size_t axis) {
  const CoordinateSystem crs = drawn_system(layer);
  return suffix_of(axis < 2 ? crs.horizontal_unit() : height_unit(crs));
}

std::string unit_of(std::span<const LayerPtr> layers) {
  std::optional<std::string> shared;
  for (const LayerPtr& layer : layers) {
    if (!layer->visible) continue;
    for (const std::size_t axis : {0, 2}) {
      const std::string unit = unit_of(*layer, axis);
      shared = shared && shared != unit ? "" : unit;
    }
  }
  return shared.value_or("");
}

}  // namespace cloudsieve

#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "document/layer.hpp"

namespace cloudsieve {

/// A place on a layer, which goes where the layer's points go.
struct MeasuredPoint {
  glm::dvec3 position;    ///< As it is drawn.
  std::size_t layer = 0;  ///< Its id.

  /// The position as it was first known, and how the layer had moved by then. Each move starts from these, so none
  /// drifts.
  struct Anchor {
    glm::dvec3 position;
    glm::dmat4 motion;
    /// If its steps had moved it by more than a matrix, the system that they left it in; `motion` leaves them out.
    std::optional<CoordinateSystem> reprojected;
  };
  std::optional<Anchor> anchor;
  bool is_lost = false;  ///< While the layer has moved in a way that it cannot follow.

  /// One with no anchor yet takes it once the layer's steps are done.
  void follow(const Layer& owner);
  bool operator==(const MeasuredPoint& other) const { return position == other.position && layer == other.layer; }
};

/// `position` is as the layer's steps leave it.
MeasuredPoint point_on(const Layer& layer, glm::dvec3 position);

/// Two points for a distance, or three for the angle at the second.
using Measurement = std::vector<MeasuredPoint>;

/// Whether all its points are on visible layers, and none is lost.
bool is_shown(const Measurement& points, std::span<const LayerPtr> layers);

struct Reading {
  std::string name;
  std::string value;
};

/// The main figure first: an angle; or a distance, its horizontal and vertical parts, and the slope and the bearing
/// from the first point to the second. A bearing runs clockwise from +y, and there is one only while z is up.
std::vector<Reading> readings_of(const Measurement& points, glm::dvec3 zenith, std::span<const LayerPtr> layers);

/// Those of the grid that the layer's positions lie on, along each axis. None where they lie on no grid as drawn.
std::array<std::optional<int>, 3> decimals_of(const Layer& layer);

/// The unit of one of the layer's axes, to follow a number: " m". Nothing where it is not known.
std::string unit_of(const Layer& layer, std::size_t axis);
/// The one that all axes of the visible layers share.
std::string unit_of(std::span<const LayerPtr> layers);

}  // namespace cloudsieve

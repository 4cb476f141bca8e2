#include "document/sensor_view.hpp"

#include <cmath>
#include <glm/geometric.hpp>

namespace cloudsieve {
namespace {

/// The eye's distance from the target, in the sensor's own.
constexpr double step_back = 1.6;

glm::dvec3 column_of(const Matrix& matrix, std::size_t column) {
  return {matrix[0][column], matrix[1][column], matrix[2][column]};
}

/// Not finite, if the steps have flattened it.
glm::dvec3 sight_of(const Sensor& sensor) { return glm::normalize(column_of(sensor.pose, sensor.is_camera ? 2 : 0)); }

}  // namespace

std::optional<Sensor> sensor_of(const Layer& layer) {
  std::optional<Sensor> sensor = sensor_of(layer.pipeline->cloud().header());
  if (!sensor && (layer.frame || layer.choice.frames)) sensor.emplace();
  const Matrix& moved = layer.pipeline->stack().final_schema().moved;
  if (!sensor || std::isnan(moved[0][0])) return std::nullopt;
  sensor->pose = matrix_rows(layer.matrix) * moved * sensor->pose;
  return sensor;
}

std::optional<Up> up_of_camera(const Layer& layer) {
  const auto sensor = sensor_of(layer);
  if (!sensor || !sensor->is_camera) return std::nullopt;
  const FrameInfo* frame = frame_info_of(layer.pipeline->cloud().header());
  if (frame != nullptr && frame->sensor.pose != identity && !names_camera_frame(layer.choice.fixed_frame))
    return std::nullopt;
  constexpr std::array axes{Up::z, Up::y, Up::x, Up::minus_z, Up::minus_y, Up::minus_x};
  return std::ranges::min(axes, {},
                          [&](Up up) { return glm::dot(Camera{.up_axis = up}.zenith(), column_of(sensor->pose, 1)); });
}

void look_from_sensor(Camera& camera, const Layer& layer) {
  const auto sensor = sensor_of(layer);
  if (!sensor) return;
  const glm::dvec3 forward = sight_of(*sensor);
  if (!std::isfinite(glm::length(forward))) return;
  const glm::dvec3 place = column_of(sensor->pose, 3);
  const Bounds bounds = layer.placed(framed_bounds(*layer.pipeline, layer.pipeline->numbers().bounds));
  const glm::dvec3 half = 0.5 * (vector_of(bounds.max) - vector_of(bounds.min));
  // A lidar is in the middle of its points, and a camera before them.
  const double ahead = std::max(glm::dot(vector_of(bounds.min) + half - place, forward), 0.25 * glm::length(half));
  camera.perspective = true;
  camera.aim(forward);
  camera.target = place + ahead * forward;
  camera.distance = ahead > 0 ? step_back * ahead : 1;
}

bool is_behind(const Camera& camera, const std::optional<Sensor>& sensor) {
  constexpr double slack = 1e-6;
  if (!sensor) return false;
  const glm::dvec3 sight = sight_of(*sensor);
  return glm::distance(camera.forward(), sight) < slack &&
         glm::length(glm::cross(camera.target - column_of(sensor->pose, 3), sight)) < slack * camera.distance;
}

void ride_along(Camera& camera, const std::optional<Sensor>& was, const std::optional<Sensor>& is) {
  if (!was || !is || was->pose == is->pose || !is_behind(camera, was)) return;
  const double ahead = glm::dot(camera.target - column_of(was->pose, 3), sight_of(*was));
  camera.aim(sight_of(*is));
  camera.target = column_of(is->pose, 3) + ahead * sight_of(*is);
}

}  // namespace cloudsieve

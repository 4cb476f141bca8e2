#pragma once

#include "document/layer.hpp"
#include "formats/frame_info.hpp"

namespace cloudsieve {

/// What took the layer's points, with the pose that its steps and its matrix have carried it to. A frame whose file
/// does not say was taken by a lidar at the origin. Nothing for other clouds, and after a reprojection.
std::optional<Sensor> sensor_of(const Layer& layer);

/// The axis that stands a camera's cloud upright. Nothing for any other, or one that is in a robot's or a map's frame.
std::optional<Up> up_of_camera(const Layer& layer);

/// Looks the way that the layer's sensor does, at its kept points by their latest numbers. The eye is a little behind
/// the sensor, which sees more widely than the picture does. Without a sensor it changes nothing.
void look_from_sensor(Camera& camera, const Layer& layer);

/// Whether the camera is on the sensor's line of sight, and looks along it.
bool is_behind(const Camera& camera, const std::optional<Sensor>& sensor);
/// If it is behind the sensor as that was, it stays behind it as it is.
void ride_along(Camera& camera, const std::optional<Sensor>& was, const std::optional<Sensor>& is);

}  // namespace cloudsieve

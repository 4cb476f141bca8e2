#pragma once

// A frame of a 64-beam lidar on a car's roof, cast into a street whose geometry is known. Lengths are in metres from
// the sensor.

#include <span>

#include "support/clouds.hpp"

namespace cloudsieve::street {

inline constexpr double road_z = -1.75;
inline constexpr double car_length = 4.4;
inline constexpr double car_width = 1.8;
inline constexpr double car_height = 1.5;

struct Car {
  double x;
  double y;
  double degrees;
};

/// Each shows the sensor a side and an end.
std::span<const Car> cars();

/// With so many rays in a turn for each beam. Ranges are off by up to 1 cm.
std::vector<Point> scan(int rays = 1800);
/// The same, as the bytes of a KITTI .bin file.
std::string scan_file(int rays = 1800);

}  // namespace cloudsieve::street

#include "render/camera.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>

namespace cloudsieve {
namespace {

constexpr double right_angle = std::numbers::pi / 2;
/// The share of the image's width or height that a fitted box takes.
constexpr double fill = 0.9;

}  // namespace

glm::dvec3 Camera::forward() const {
  return {-std::sin(heading) * std::cos(tilt), std::cos(heading) * std::cos(tilt), -std::sin(tilt)};
}
glm::dvec3 Camera::right() const { return {std::cos(heading), std::sin(heading), 0}; }
glm::dvec3 Camera::up() const { return glm::cross(right(), forward()); }

double Camera::pixel_length(Size size, double depth) const {
  return 2 * half_height * (perspective ? depth : distance) / size.height;
}

std::array<glm::dvec4, 3> Camera::rows(Size size, glm::dvec3 origin) const {
  const auto row = [&](glm::dvec3 direction) { return glm::dvec4(direction, glm::dot(direction, origin - target)); };
  const glm::dvec4 depth = row(forward()) + glm::dvec4(0, 0, 0, target_depth());
  const glm::dvec4 divisor = perspective ? depth : glm::dvec4(0, 0, 0, 1);
  const double length = pixel_length(size, 1);
  return {row(right()) / length + 0.5 * size.width * divisor, row(up()) / length + 0.5 * size.height * divisor, depth};
}

glm::dvec3 Camera::unproject(Size size, glm::dvec2 pixel, double ahead) const {
  const glm::dvec2 across = (pixel - 0.5 * glm::dvec2(size.width, size.height)) * pixel_length(size, distance + ahead);
  return target + across.x * right() + across.y * up() + ahead * forward();
}

void Camera::look(View view) {
  perspective = view == View::iso;
  heading = view == View::iso ? -0.5 : view == View::side ? right_angle : 0;
  tilt = view == View::iso ? 0.56 : view == View::top ? right_angle : 0;
}

void Camera::fit(const Bounds& bounds, Size size) {
  const glm::dvec3 low(bounds.min[0], bounds.min[1], bounds.min[2]);
  const glm::dvec3 high(bounds.max[0], bounds.max[1], bounds.max[2]);
  const glm::dvec3 half = 0.5 * high - 0.5 * low;
  const glm::dvec2 slope = fill * half_height * glm::dvec2(1.0 * size.width / size.height, 1);
  // A corner at (across, ahead) from the centre shows if |across - shift| <= slope * (distance + ahead). Taking the
  // worst corner on each side gives the least distance, and the shift that centres the outline.
  glm::dvec2 upper(-HUGE_VAL);
  glm::dvec2 lower(HUGE_VAL);
  for (int i = 0; i < 8; ++i) {
    const glm::dvec3 corner = half * glm::dvec3((i & 1) != 0 ? 1 : -1, (i & 2) != 0 ? 1 : -1, (i & 4) != 0 ? 1 : -1);
    const glm::dvec2 across(glm::dot(corner, right()), glm::dot(corner, up()));
    const double ahead = perspective ? glm::dot(corner, forward()) : 0;
    upper = glm::max(upper, across - slope * ahead);
    lower = glm::min(lower, across + slope * ahead);
  }
  const glm::dvec2 needed = 0.5 * (upper - lower) / slope;
  const glm::dvec2 shift = 0.5 * (upper + lower);
  const double radius = glm::length(half);
  target = low + half + shift.x * right() + shift.y * up();
  distance = radius > 0 ? std::max({needed.x, needed.y, 1.1 * glm::dot(half, glm::abs(forward()))}) : 1;
}

void Camera::orbit(double heading_change, double tilt_change) {
  heading = std::remainder(heading + heading_change, 4 * right_angle);
  tilt = std::clamp(tilt + tilt_change, -right_angle, right_angle);
}

void Camera::pan(Size size, glm::dvec2 pixels, double ahead) {
  target -= (pixels.x * right() + pixels.y * up()) * pixel_length(size, distance + ahead);
}

void Camera::zoom(glm::dvec3 point, double factor) {
  // Sliding the target along the line of sight to the point's depth leaves the picture as it is, and lets the next
  // orbit turn about what is in view.
  const double ahead = glm::dot(point - target, forward());
  if (!perspective || distance + ahead > near()) {
    target += ahead * forward();
    if (perspective) distance += ahead;
  }
  // Doubles resolve no finer than this at the target's coordinates.
  const double least = 1e-12 * std::max(glm::length(target), 1e-20);
  factor = std::clamp(distance * factor, least, std::max(1e30, least)) / distance;
  target = point + (target - point) * factor;
  distance *= factor;
}

}  // namespace cloudsieve

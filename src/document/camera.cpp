#include "document/camera.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <numbers>

namespace cloudsieve {
namespace {

constexpr double right_angle = std::numbers::pi / 2;
/// The share of the image's width or height that a fitted box takes.
constexpr double fill = 0.9;

/// What is to the right, ahead and above when the heading and tilt are 0.
glm::dmat3 level_frame(Up up) {
  constexpr glm::dvec3 x(1, 0, 0);
  constexpr glm::dvec3 y(0, 1, 0);
  constexpr glm::dvec3 z(0, 0, 1);
  switch (up) {
    case Up::z: return {x, y, z};
    case Up::y: return {x, -z, y};
    case Up::x: return {y, z, x};
    case Up::minus_z: return {y, x, -z};
    case Up::minus_y: return {x, z, -y};
    default: return {z, y, -x};
  }
}

}  // namespace

glm::dvec3 Camera::zenith() const { return level_frame(up_axis)[2]; }
glm::dvec3 Camera::forward() const {
  return level_frame(up_axis) *
         glm::dvec3(-std::sin(heading) * std::cos(tilt), std::cos(heading) * std::cos(tilt), -std::sin(tilt));
}
glm::dvec3 Camera::right() const { return level_frame(up_axis) * glm::dvec3(std::cos(heading), std::sin(heading), 0); }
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

std::optional<glm::dvec2> Camera::project(Size size, glm::dvec3 point) const {
  const auto [x, y, depth] = rows(size, point);
  if (perspective && depth.w <= near()) return std::nullopt;
  return glm::dvec2(x.w, y.w) / (perspective ? depth.w : 1);
}

std::optional<std::array<glm::dvec2, 2>> Camera::project(Size size, glm::dvec3 from, glm::dvec3 to) const {
  const auto homogeneous = [&](glm::dvec3 point) {
    const auto [x, y, depth] = rows(size, point);
    return glm::dvec4(x.w, y.w, perspective ? depth.w : 1, 1);
  };
  glm::dvec4 a = homogeneous(from);
  glm::dvec4 b = homogeneous(to);
  constexpr double margin = 16;
  for (const glm::dvec4 plane :
       {glm::dvec4(0, 0, 1, perspective ? -near() : 0), glm::dvec4(1, 0, margin, 0), glm::dvec4(0, 1, margin, 0),
        glm::dvec4(-1, 0, size.width + margin, 0), glm::dvec4(0, -1, size.height + margin, 0)}) {
    const double at_a = glm::dot(plane, a);
    const double at_b = glm::dot(plane, b);
    if (!(at_a >= 0 || at_b >= 0)) return std::nullopt;
    if (at_a < 0) a = glm::mix(b, a, at_b / (at_b - at_a));
    if (at_b < 0) b = glm::mix(a, b, at_a / (at_a - at_b));
  }
  return std::array{glm::dvec2(a) / a.z, glm::dvec2(b) / b.z};
}

glm::dvec3 Camera::unproject(Size size, glm::dvec2 pixel, double ahead) const {
  const glm::dvec2 across = (pixel - 0.5 * glm::dvec2(size.width, size.height)) * pixel_length(size, distance + ahead);
  return target + across.x * right() + across.y * up() + ahead * forward();
}

void Camera::look(View view) {
  if (view == View::sensor) view = View::iso;
  perspective = view == View::iso;
  heading = view == View::iso ? -0.5 : view == View::side ? right_angle : 0;
  tilt = view == View::iso ? 0.56 : view == View::top ? right_angle : 0;
}

void Camera::fit(const Bounds& bounds, Size size) {
  const glm::dvec3 low = vector_of(bounds.min);
  const glm::dvec3 high = vector_of(bounds.max);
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

void Camera::orbit(glm::dvec3 pivot, double heading_change, double tilt_change) {
  const glm::dvec3 seen = (target - pivot) * glm::dmat3(right(), up(), forward());
  orbit(heading_change, tilt_change);
  target = pivot + glm::dmat3(right(), up(), forward()) * seen;
}

void Camera::aim(glm::dvec3 direction) {
  const glm::dvec3 level = glm::normalize(direction) * level_frame(up_axis);
  heading = level.x == 0 && level.y == 0 ? 0 : std::atan2(-level.x, level.y);
  tilt = std::asin(std::clamp(-level.z, -1.0, 1.0));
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

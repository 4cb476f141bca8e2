#include "viewer/tools/shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

namespace cloudsieve {
namespace {

glm::dmat3 turn_about(glm::dvec3 axis, double degrees) {
  return glm::rotate(glm::dmat4(1), glm::radians(degrees), axis);
}

/// Without the dust that arithmetic leaves in the last digits of numbers of about this size.
std::string text_of(double value, double magnitude) {
  const double grain = 1e-12 * grain_for(magnitude);
  return fmt::format("{:.13g}", std::round(value / grain) * grain + 0.0);
}

std::string text_of(glm::dvec3 values, glm::dvec3 magnitudes) {
  return fmt::format("{},{},{}", text_of(values.x, magnitudes.x), text_of(values.y, magnitudes.y),
                     text_of(values.z, magnitudes.z));
}

}  // namespace

glm::dvec3 Shape::angles() const {
  const bool is_upended = std::abs(axes[0].z) > 1 - 1e-12;
  const glm::dvec3 radians(is_upended ? std::atan2(-axes[1].x, axes[1].y) : std::atan2(axes[0].y, axes[0].x),
                           std::asin(std::clamp(-axes[0].z, -1.0, 1.0)),
                           is_upended ? 0 : std::atan2(axes[1].z, axes[2].z));
  return glm::round(glm::degrees(radians) * 1e6) / 1e6 + 0.0;
}

void Shape::set_angles(glm::dvec3 degrees) {
  axes = turn_about({0, 0, 1}, degrees[0]) * turn_about({0, 1, 0}, degrees[1]) * turn_about({1, 0, 0}, degrees[2]);
}

void Shape::turn(glm::dvec3 axis, double degrees) { axes = turn_about(axis, degrees) * axes; }

std::string Shape::argument() const {
  const glm::dvec3 magnitudes = glm::abs(centre) + size;
  if (kind == Kind::crop)
    return text_of(centre - 0.5 * size, magnitudes) + "," + text_of(centre + 0.5 * size, magnitudes);
  if (kind == Kind::slab)
    return fmt::format("{}:{}:{}", text_of(centre, magnitudes), text_of(axes[1], glm::dvec3(1e3)),
                       text_of(size.y, size.y));
  const glm::dvec3 degrees = angles();
  return fmt::format("{},{},{}", text_of(centre, magnitudes), text_of(size, size),
                     degrees[1] == 0 && degrees[2] == 0 ? text_of(degrees[0], 1) : text_of(degrees, glm::dvec3(1)));
}

Shape Shape::of(Kind kind, const Step& step, glm::dvec3 zenith) {
  std::vector<double> numbers = step.numbers(0);
  if (kind == Kind::slab) {
    std::ranges::copy(step.numbers(1), std::back_inserter(numbers));
    numbers.push_back(step.number(2));
  }
  numbers.resize(9);
  const glm::dvec3 first(numbers[0], numbers[1], numbers[2]);
  const glm::dvec3 second(numbers[3], numbers[4], numbers[5]);
  if (kind == Kind::crop) return Shape{Shape::Kind::crop, 0.5 * (first + second), glm::abs(second - first)};
  if (kind == Kind::box) {
    Shape box{Shape::Kind::box, first, second};
    box.set_angles({numbers[6], numbers[7], numbers[8]});
    return box;
  }
  const glm::dvec3 normal = glm::normalize(second);
  const glm::dvec3 across = glm::cross(normal, zenith);
  const glm::dvec3 level =
      glm::length(across) > 1e-9 ? glm::normalize(across) : glm::dvec3(zenith.z, zenith.x, zenith.y);
  return Shape{Shape::Kind::slab, first, {0, numbers[6], 0}, {level, normal, glm::cross(level, normal)}};
}

std::array<double, 2> reach_along(const Bounds& bounds, glm::dvec3 from, glm::dvec3 direction) {
  const glm::dvec3 half = 0.5 * (vector_of(bounds.max) - vector_of(bounds.min));
  const double middle = glm::dot(vector_of(bounds.min) + half - from, direction);
  const double reach = glm::dot(half, glm::abs(direction));
  return {middle - reach, middle + reach};
}

double grain_for(double length) { return std::pow(10.0, std::floor(std::log10(std::max(length, 1e-100)))); }

}  // namespace cloudsieve

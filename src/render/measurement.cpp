#include "render/measurement.hpp"

#include <fmt/format.h>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "pipeline/value_text.hpp"

namespace cloudsieve {

std::vector<Reading> readings_of(const Measurement& points, glm::dvec3 zenith, const std::string& unit) {
  const glm::dvec3 back = points[0] - points[1];
  if (points.size() == 3) {
    const glm::dvec3 on = points[2] - points[1];
    const double angle = std::atan2(glm::length(glm::cross(back, on)), glm::dot(back, on));
    return {{"Angle", fmt::format("{:.2f}°", glm::degrees(angle))}};
  }
  // Three decimals, and more for what is too short for those.
  const auto length = [&](double value) { return rounded_text(value, std::min(10 * glm::length(back), 1.0)) + unit; };
  const double rise = glm::dot(back, zenith);
  return {{"Distance", length(glm::length(back))},
          {"Horizontal", length(glm::length(back - rise * zenith))},
          {"Vertical", length(std::abs(rise))}};
}

std::string unit_of(Pipeline& pipeline) {
  const std::string unit = length_unit(pipeline.cloud().header());
  const auto may_scale = [](const Step& step) {
    return step.enabled && (step.kind->name == "scale" || step.kind->name == "matrix");
  };
  return unit.empty() || std::ranges::any_of(pipeline.all_steps(), may_scale) ? "" : " " + unit;
}

}  // namespace cloudsieve

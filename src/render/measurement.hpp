#pragma once

#include <glm/vec3.hpp>
#include <string>
#include <vector>

#include "pipeline/pipeline.hpp"

namespace cloudsieve {

/// Two points for a distance, or three for the angle at the second.
using Measurement = std::vector<glm::dvec3>;

struct Reading {
  std::string name;
  std::string value;
};

/// The main figure first: a distance and then its horizontal and vertical parts, or an angle.
std::vector<Reading> readings_of(const Measurement& points, glm::dvec3 zenith, const std::string& unit);

/// The unit of the pipeline's coordinates with a space before it, or nothing where the file names none or a step may
/// have changed it.
std::string unit_of(Pipeline& pipeline);

}  // namespace cloudsieve

#pragma once

#include <array>
#include <cstdint>
#include <glm/vec3.hpp>
#include <string>
#include <vector>

namespace cloudsieve {

/// What a program that lends its clouds has drawn over them.
struct Sketch {
  using Colour = std::array<std::uint8_t, 4>;

  struct Line {
    glm::dvec3 from;
    glm::dvec3 to;
    Colour colour;
  };
  struct Caption {
    glm::dvec3 position;
    std::string text;
    Colour colour;
  };

  std::vector<Line> lines;
  std::vector<Caption> captions;
};

}  // namespace cloudsieve

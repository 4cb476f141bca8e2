#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <string>
#include <vector>

namespace cloudsieve {

/// What is drawn over the layers: by a program that lends its clouds, or for their volumes.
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
  /// A picture in plan, which colours the points that it covers.
  struct Map {
    glm::dvec2 north_west;
    glm::dvec2 south_east;
    std::uint32_t texture;  ///< OpenGL's name for it. Its first row is the northern one.
  };

  std::vector<Line> lines;
  std::vector<Caption> captions;
  std::vector<Map> maps;
};

}  // namespace cloudsieve

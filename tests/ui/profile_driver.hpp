#pragma once

#include <cmath>
#include <sstream>
#include <vector>

#include "ui/desktop.hpp"

namespace cloudsieve {

/// Where the profile shows a chainage and an elevation.
inline Spot spot_in_profile(const Desktop& desktop, glm::dvec2 place) {
  glm::dvec2 origin;
  glm::dvec2 pixel;
  std::istringstream(desktop.text("profile")) >> origin.x >> origin.y >> pixel.x >> pixel.y;
  const Spot corner = desktop.spot("profile", 0, 1);
  const glm::dvec2 offset = (place - origin) / pixel;
  return {corner.x + static_cast<int>(std::lround(offset.x)), corner.y - static_cast<int>(std::lround(offset.y))};
}

inline void lay_out_section(Desktop& desktop, glm::dvec3 from, glm::dvec3 to) {
  desktop.click("Profile");
  desktop.click(desktop.spot_of(from));
  desktop.click(desktop.spot_of(to));
}

/// One drag through all these spots.
inline void trace(Desktop& desktop, const std::vector<Spot>& spots) {
  desktop.move(spots[0]);
  desktop.send("mousedown 1");
  for (std::size_t i = 1; i < spots.size(); ++i) desktop.move(spots[i]);
  desktop.send("mouseup 1");
}

inline void trace_in_profile(Desktop& desktop, const std::vector<glm::dvec2>& places) {
  std::vector<Spot> spots;
  spots.reserve(places.size());
  for (const glm::dvec2 place : places) spots.push_back(spot_in_profile(desktop, place));
  trace(desktop, spots);
}

}  // namespace cloudsieve

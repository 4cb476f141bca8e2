#pragma once

// Small LAS tiles for the window to open.

#include <glm/common.hpp>

#include "core/crs/systems.hpp"
#include "formats/fixtures.hpp"
#include "render/palette.hpp"
#include "ui/desktop.hpp"

namespace cloudsieve {

/// Where the tiles lie; LasFile has one offset for all three axes.
inline const glm::dvec3 site(1000);

inline LasFile empty_tile() {
  return {.minor = 4, .format = 6, .vlrs = {las_vlr("LASF_Projection", 2112, parse_system("EPSG:25832").wkt())}};
}

inline void add_point(LasFile& tile, glm::dvec3 offset, std::uint8_t code) {
  const glm::ivec3 stored = glm::round(offset / tile.scale);
  tile.add(bytes_of(stored.x, stored.y, stored.z, std::uint16_t{0}, std::uint8_t{0x11}, std::uint8_t{0}, code));
}

inline Rgba colour_at(const Image& image, Spot spot) {
  const std::uint8_t* rgb = &image.rgb.at(3 * (std::size_t{1} * spot.y * image.size.width + spot.x));
  return {rgb[0], rgb[1], rgb[2], 255};
}

}  // namespace cloudsieve

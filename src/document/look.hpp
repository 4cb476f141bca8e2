#pragma once

#include <array>
#include <cstdint>

namespace cloudsieve {

enum class Raster : std::uint8_t { splat, points };
enum class Background : std::uint8_t { dark, light };
enum class ColourMap : std::uint8_t {
  automatic,  ///< Lagoon for z, and ember for any other field.
  lagoon,
  ember,
  grey,
  spectrum,
  balance,
  viridis,
  turbo,
};

enum class BoxStyle : std::uint8_t { none, aligned, upright };

enum class Tint : std::uint8_t { none, teal, orange, violet, green, pink, grey };

/// How all the layers are drawn.
struct Look {
  Raster raster = Raster::splat;
  bool box = true;
  float point_scale = 1;  ///< 1 just closes the surface.
  float eye_dome = 1;     ///< 0 is unlit.
  bool smooth = false;    ///< Blends the points of a pixel. It draws by splat, whatever the raster.
  Background background = Background::dark;
  // annotate() draws these four over the picture.
  bool legend = false;
  bool axes = false;
  bool scale_bar = false;
  bool dimensions = false;
  bool ghost = false;   ///< Shows the whole cloud faintly behind the kept points.
  bool shaded = false;  ///< Lights each point by its normal, in the layers that have nx, ny and nz.
  BoxStyle cluster_boxes = BoxStyle::aligned;  ///< In the layers that have the field cluster.

  bool operator==(const Look&) const = default;
};

/// A window starts with all that helps one to find one's way.
inline constexpr Look viewer_look{.legend = true, .axes = true, .scale_bar = true, .dimensions = true};

inline constexpr std::array point_scale_limits{0.1F, 8.0F};
inline constexpr std::array brightness_limits{0.5F, 3.0F};
inline constexpr std::array eye_dome_limits{0.0F, 4.0F};

}  // namespace cloudsieve

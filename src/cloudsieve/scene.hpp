#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cloudsieve/picture.hpp"

namespace cloudsieve::v1 {

/// Several clouds, with what the caller adds to their picture.
struct Scene {
  /// Red, green and blue.
  using Color = std::array<std::uint8_t, 3>;

  /// One of several clouds that are drawn together.
  struct Layer {
    std::reference_wrapper<const Cloud> cloud;
    std::string name{};   ///< For the legend and the window's list.
    std::string color{};  ///< As Look::color, in place of which it stands.
    /// The flags of its colours, on top of the Look's: {"tint", "orange"}, {"color-map", "viridis"}.
    std::map<std::string, std::string> settings{};
  };

  /// A box of the caller's own, such as a detection.
  struct Box {
    std::array<double, 3> centre{};
    std::array<double, 3> size{};
    double degrees = 0;  ///< Its turn about z, anticlockwise.
    Color color{255, 194, 71};
    std::string label{};
  };

  /// Joins each point to the next, as a trajectory does.
  struct Line {
    std::vector<std::array<double, 3>> points;
    Color color{92, 225, 255};
  };

  /// It is drawn over the points, which do not hide it.
  struct Overlay {
    std::vector<Box> boxes{};
    std::vector<Line> lines{};
  };

  /// It stays level, by the Look's "up", and sees 33° from top to bottom.
  struct Camera {
    std::array<double, 3> eye{};
    std::array<double, 3> target{};
    bool perspective = true;
  };

  std::vector<Layer> layers;  ///< From 1 to 64, each of another cloud. Those on a GPU are on the same one.
  Overlay overlay{};
  std::optional<Camera> camera{};  ///< In place of the Look's view and frame.
};

/// As render(). Each cloud but the first is copied for the picture, unless all are in the window.
Image render_scene(const Scene& scene, const Look& look = {}, int width = 1920, int height = 1080);

}  // namespace cloudsieve::v1

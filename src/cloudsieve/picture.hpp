#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cloudsieve/cloud.hpp"

namespace cloudsieve::v1 {

/// Where to look from. All but iso are orthographic.
enum class View : std::uint8_t { iso, top, front, side };

struct Look {
  std::string color{};  ///< "rgb", "height", "class" or a field. By default the cloud's colours, or else its height.
  View view = View::iso;
  std::optional<Bounds> frame{};  ///< What the camera takes in. By default the kept points.
  /// Other flags of the look, without their dashes: {"point-size", "2"}, {"up", "y"}, {"legend", "true"},
  /// {"box", "false"}.
  std::map<std::string, std::string> settings{};
};

/// Red, green and blue bytes, with the top row first.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb{};
};

/// Draws the kept points with no window. The caller's OpenGL context, if any, is left as it was.
Image render(const Cloud& cloud, const Look& look = {}, int width = 1920, int height = 1080);

/// The name must end in .png. Replaces the file whole, or not at all.
void write_png(const Image& image, const std::filesystem::path& file);

}  // namespace cloudsieve::v1

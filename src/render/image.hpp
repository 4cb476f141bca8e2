#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "core/progress.hpp"
#include "document/camera.hpp"

namespace cloudsieve {

inline constexpr int max_image_side = 16384;

/// Red, green and blue bytes, with the top row first.
struct Image {
  Size size;
  std::vector<std::uint8_t> rgb;

  explicit Image(Size size) : size(size), rgb(std::size_t{3} * size.width * size.height) {}
};

/// Reads the bound read framebuffer. Waits for OpenGL.
Image read_framebuffer(Size size);

Image read_png(const std::filesystem::path& file);
/// Replaces the file whole, or not at all.
void write_png(const Image& image, const std::filesystem::path& file, const Progress& progress = {});

struct Difference {
  std::size_t pixels;   ///< That differ by more than drivers' rounding does.
  std::size_t allowed;  ///< For points that fall on the other side of a pixel's edge.
  Image picture;        ///< The reference in grey, with those pixels in red.

  [[nodiscard]] bool matches() const { return pixels <= allowed; }
};

/// The two must have one size.
Difference compare(const Image& image, const Image& reference);

}  // namespace cloudsieve

#include "render/image.hpp"

#include <glad/glad.h>
#include <png.h>

#include <algorithm>
#include <cstdlib>

#include "core/error.hpp"
#include "formats/output_file.hpp"

namespace cloudsieve {
namespace {

constexpr int level_tolerance = 12;
constexpr std::size_t pixels_per_allowed_difference = 4000;

}  // namespace

Image read_framebuffer(Size size) {
  Image image(size);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, size.width, size.height, GL_RGB, GL_UNSIGNED_BYTE, image.rgb.data());
  const auto row = [&](int index) { return image.rgb.begin() + std::ptrdiff_t{3} * size.width * index; };
  for (int y = 0; y < size.height / 2; ++y) std::swap_ranges(row(y), row(y + 1), row(size.height - 1 - y));
  return image;
}

Image read_png(const std::filesystem::path& file) {
  png_image png{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_file(&png, file.c_str()) == 0) throw Error("{}: {}", file.string(), png.message);
  if (std::max(png.width, png.height) > max_image_side) {
    png_image_free(&png);
    throw Error("{}: a picture may be at most {} pixels a side", file.string(), max_image_side);
  }
  png.format = PNG_FORMAT_RGB;
  Image image({static_cast<int>(png.width), static_cast<int>(png.height)});
  if (png_image_finish_read(&png, nullptr, image.rgb.data(), 0, nullptr) == 0) {
    throw Error("{}: {}", file.string(), png.message);
  }
  return image;
}

void write_png(const Image& image, const std::filesystem::path& file, const Progress& progress) {
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = static_cast<png_uint_32>(image.size.width),
                .height = static_cast<png_uint_32>(image.size.height),
                .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.rgb.data(), 0, nullptr) == 0) {
    throw Error("{}: {}", file.string(), png.message);
  }
  bytes.resize(size);
  OutputFile output(file, true);
  output.write(bytes);
  if (progress) progress(1);
  output.commit();
}

Difference compare(const Image& image, const Image& reference) {
  const std::size_t pixels = image.rgb.size() / 3;
  Difference difference{0, pixels / pixels_per_allowed_difference, Image(image.size)};
  for (std::size_t at = 0; at < image.rgb.size(); at += 3) {
    int gap = 0;
    int sum = 0;
    for (std::size_t i = at; i < at + 3; ++i) {
      gap = std::max(gap, std::abs(image.rgb[i] - reference.rgb[i]));
      sum += reference.rgb[i];
    }
    const bool differs = gap > level_tolerance;
    difference.pixels += differs ? 1 : 0;
    std::fill_n(&difference.picture.rgb[at], 3, differs ? 0 : sum / 6);
    if (differs) difference.picture.rgb[at] = 255;
  }
  return difference;
}

}  // namespace cloudsieve

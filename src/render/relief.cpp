#include "render/relief.hpp"

#include <cmath>
#include <vector>

#include "core/crs/units.hpp"
#include "core/parallel.hpp"

namespace cloudsieve {
namespace {

constexpr std::size_t range_samples = 20'000;
constexpr double stray_share = 0.005;
constexpr double metres_a_radian = 6'371'000;

/// The slope that a rise of one unit of z over one cell makes.
float steepness(const RasterGrid& heights) {
  const auto& across = heights.crs.horizontal_unit();
  const auto& up = height_unit(heights.crs);
  const double ratio = across && up ? up->size / (across->size * (across->is_angle ? metres_a_radian : 1)) : 1;
  return static_cast<float>(ratio / heights.cell);
}

/// 1 for level ground. A neighbour with no value gives way to the cell itself.
float light_on(const RasterGrid& heights, float steepness, std::int64_t x, std::int64_t y) {
  const float own = heights.at(x, y);
  const auto slope = [&](float before, float after) {
    if (std::isnan(before) || std::isnan(after))
      return steepness * (std::isnan(after) ? (std::isnan(before) ? 0 : own - before) : after - own);
    return steepness * (after - before) / 2;
  };
  const float east = slope(heights.at(x - 1, y), heights.at(x + 1, y));
  const float north = slope(heights.at(x, y - 1), heights.at(x, y + 1));
  const float lit = (0.9F * (east - north) + 1) / std::sqrt(east * east + north * north + 1);
  // Gentle slopes show, and steep ones still keep their colour.
  return lit < 1 ? 0.6F + 0.4F * std::exp(2.5F * (lit - 1)) : 1 + 0.5F * (lit > 1 ? lit - 1 : 0);
}

}  // namespace

std::optional<ColourRange> usual_range(const RasterGrid& raster) {
  std::vector<float> values;
  const std::size_t stride = raster.filled() / range_samples + 1;
  std::size_t to_skip = 0;
  for (const float value : raster.values) {
    if (!std::isfinite(value) || to_skip-- > 0) continue;
    values.push_back(value);
    to_skip = stride - 1;
  }
  if (values.empty()) return std::nullopt;
  const std::size_t count = values.size();
  std::ranges::sort(values);
  const auto strays = static_cast<std::size_t>(stray_share * static_cast<double>(count));
  return ColourRange{values[strays], values[count - 1 - strays]};
}

void ReliefTexture::paint(const RasterGrid& raster, const Relief& relief) {
  const CellRange& cells = raster.cells;
  if (cells.empty()) return;
  const int width = static_cast<int>(std::min(cells.columns(), longest_side));
  const int height = static_cast<int>(std::min(cells.rows(), longest_side));
  const double low = relief.range[0];
  const double span = relief.range[1] - low;
  const float scale = relief.heights != nullptr ? steepness(*relief.heights) : 0;
  std::vector<Rgba> pixels(static_cast<std::size_t>(width) * height);
  parallel_for(height, [&](std::size_t row) {
    const std::int64_t y = cells.north - 1 - static_cast<std::int64_t>(row) * cells.rows() / height;
    for (int column = 0; column < width; ++column) {
      const std::int64_t x = cells.west + column * cells.columns() / width;
      const float value = raster.values[cells.index(x, y)];
      if (std::isnan(value)) continue;
      const double share = span > 0 ? std::clamp((value - low) / span, 0.0, 1.0) : 0.5;
      Rgba& pixel = pixels[row * width + column] = relief.palette[std::lround(share * 255)];
      if (relief.heights == nullptr) continue;
      const float light = 0.9F * light_on(*relief.heights, scale, x, y);
      for (std::size_t channel = 0; channel < 3; ++channel)
        pixel[channel] = static_cast<std::uint8_t>(std::min(255.0F, light * static_cast<float>(pixel[channel])));
    }
  });
  if (size_ != std::array{width, height}) {
    texture_ = gl::make_texture(GL_RGBA8, width, height);
    glTextureParameteri(name(), GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    size_ = {width, height};
  }
  glTextureSubImage2D(name(), 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
}

}  // namespace cloudsieve

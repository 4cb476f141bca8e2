#pragma once

#include <array>
#include <optional>

#include "core/raster.hpp"
#include "gl/handles.hpp"
#include "render/palette.hpp"

namespace cloudsieve {

/// The least and the greatest of a raster's values, less a few strays at each end. Nothing if it has none.
std::optional<ColourRange> usual_range(const RasterGrid& raster);

struct Relief {
  const Palette& palette;
  ColourRange range;  ///< The values at the palette's ends.
  /// If not null, heights on the same cells or more, whose slopes are lit from the north-west.
  const RasterGrid* heights = nullptr;
};

/// A raster in colour, as a texture whose first row is the northern one. Cells with no value are transparent.
class ReliefTexture {
 public:
  /// A raster with a longer side is sampled.
  static constexpr std::int64_t longest_side = 2048;

  /// It allocates only when the size is new.
  void paint(const RasterGrid& raster, const Relief& relief);
  [[nodiscard]] GLuint name() const { return texture_.name(); }

 private:
  gl::Handle texture_;
  std::array<int, 2> size_{};
};

}  // namespace cloudsieve

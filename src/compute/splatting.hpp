#pragma once

#include <array>

#include "compute/algorithms.hpp"
#include "compute/views.hpp"

namespace cloudsieve {

/// Every OpenGL allows a stride of 2,048 bytes, which is 2^8 doubles.
inline constexpr std::uint32_t max_thinning = 8;

/// Takes stored positions to pixels in floats alone. shaders/points.vert does the same arithmetic.
struct Projection {
  /// A stored position near the camera's target, which is subtracted before narrowing to float. For int32 columns it is
  /// within 2^31 of every point.
  std::array<double, 3> origin;
  /// Each is a row of a matrix over (position - origin, 1). In perspective, x and y are then divided by the depth.
  std::array<float, 4> x;
  std::array<float, 4> y;
  std::array<float, 4> depth;
  bool perspective;
  float near;        ///< Nothing nearer is drawn. Positive.
  float point_size;  ///< In pixels; in perspective, at a depth of 1.
  int min_point_size;
  int max_point_size;
  int width;
  int height;
  int min_rejected_size;
  std::uint32_t thinning;  ///< Only one point in 2^thinning is drawn. At most max_thinning.
};

/// What a point puts in the colour image. The shading pass makes a colour of it.
struct Paint {
  enum class Kind : std::uint8_t {
    rgb,      ///< Red, green and blue bytes, from value * gain + bias of three columns.
    classes,  ///< The value of the first column, as an integer, modulo 256.
    scalar,   ///< A float: the value's place in the first column's extent.
    rank,     ///< A float: the share of `sorted` that lies below the value.
  };
  Kind kind = Kind::scalar;
  std::array<ColumnView, 3> columns;
  float gain = 1;
  float bias = 0;
  const Key* sorted = nullptr;  ///< From sample_values().
  MaskView rejected;            ///< If it has bits, these points are drawn too, as `rejected_paint`.
};

/// No colour, no class, and a NaN that no arithmetic makes.
inline constexpr std::uint32_t rejected_paint = 0xFFA5'5A5A;

/// What blend() needs besides.
struct Blending {
  const std::uint32_t* palette;  ///< 256 colours.
  const float* paint_range;      ///< Where the colour map starts and ends: Summary::paint_low and paint_high.
  float pixel_length;            ///< In perspective, at a depth of 1.
  std::uint64_t* sums;           ///< Three words a pixel of working memory.
};

inline constexpr std::uint32_t rank_samples = 1 << 16;
inline constexpr std::uint32_t no_point = 0xFFFF'FFFF;

/// Rows run from the bottom up. Where no point is, the depth is 0 and the id is no_point.
struct PointImages {
  std::uint32_t* paint;
  float* depth;
  std::uint32_t* id;
  /// The id of the cloud's first point. Clouds share the images by taking ids in turn, each a whole number of blocks.
  std::uint32_t first_id = 0;
};

class Splatting : public Algorithms {
 public:
  using Algorithms::Algorithms;

  /// Draws every kept point. A pixel goes to the nearest, and on a tie to the first. `nearest` is a word a pixel of
  /// working memory. The cloud whose ids start at 0 fills the images, and a later one takes only the pixels that it
  /// wins.
  virtual void splat(const PositionView& position, const MaskView& mask, const Projection& projection,
                     const Paint& paint, std::uint64_t* nearest, const PointImages& images) = 0;

  /// After every splat(): gives each of the cloud's pixels the mean colour, as Paint::Kind::rgb, and the mean depth of
  /// its points that lie close behind its nearest. The sums are integers, so the picture does not depend on their
  /// order.
  virtual void blend(const PositionView& position, const MaskView& mask, const Projection& projection,
                     const Paint& paint, const Blending& blending, const PointImages& images) = 0;

  /// Sorts an even sample of `rank_samples` points, all of them in a smaller cloud. NaNs and gaps go last, as all ones.
  virtual void sample_values(const ColumnView& column, const MaskView& mask, Key* sorted) = 0;

  /// Paints the points of `mask` into a uint32 column, for GL_POINTS.
  virtual void paint_points(const Paint& paint, const MaskView& mask, const ColumnView& output) = 0;
};

}  // namespace cloudsieve

#pragma once

// The points that stand for cells, and their geometry. Lengths and heights are in cells, so nothing here depends on the
// cloud's units.

#include "compute/spatial/terrain/tiled_grid.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE::terrain {

struct Vector {
  float x;
  float y;
  float z;

  [[nodiscard]] HOST_DEVICE float run() const { return std::sqrt(x * x + y * y); }
  constexpr Vector operator-(const Vector& other) const { return {x - other.x, y - other.y, z - other.z}; }
};

/// A point within 8 cells of a cell's centre.
struct alignas(8) Sample {
  static constexpr int steps = 4096;  ///< To a cell.

  std::int16_t x = 0;
  std::int16_t y = 0;
  float z = no_height;

  static constexpr Sample at(const Vector& point) {
    return {static_cast<std::int16_t>(point.x * steps), static_cast<std::int16_t>(point.y * steps), point.z};
  }
  [[nodiscard]] HOST_DEVICE bool exists() const { return !std::isnan(z); }
  /// As seen from the centre of a cell from which its own is at (dx, dy).
  [[nodiscard]] constexpr Vector point(int dx = 0, int dy = 0) const {
    return {static_cast<float>(dx * steps + x) / steps, static_cast<float>(dy * steps + y) / steps, z};
  }
};

struct alignas(8) Gradient {
  float x = 0;
  float y = 0;

  [[nodiscard]] constexpr float rise(float dx, float dy) const { return x * dx + y * dy; }
};

/// Least squares, for points near the origin.
class PlaneFit {
 public:
  constexpr void add(const Vector& point) {
    count_ += 1;
    sum_ = {sum_.x + point.x, sum_.y + point.y, sum_.z + point.z};
    by_x_ = {by_x_.x + point.x * point.x, by_x_.y + point.x * point.y, by_x_.z + point.x * point.z};
    yy_ += point.y * point.y;
    yz_ += point.y * point.z;
  }

  [[nodiscard]] constexpr bool empty() const { return count_ == 0; }
  [[nodiscard]] constexpr Vector mean() const { return {sum_.x / count_, sum_.y / count_, sum_.z / count_}; }

  /// Along a direction in which the points' variance is not well above `doubt`, it leans toward `expected`.
  [[nodiscard]] constexpr Gradient gradient(float doubt, Gradient expected = {}) const {
    const Vector centre = mean();
    const float xx = by_x_.x / count_ - centre.x * centre.x + doubt;
    const float xy = by_x_.y / count_ - centre.x * centre.y;
    const float yy = yy_ / count_ - centre.y * centre.y + doubt;
    const float xz = by_x_.z / count_ - centre.x * centre.z + doubt * expected.x;
    const float yz = yz_ / count_ - centre.y * centre.z + doubt * expected.y;
    const float determinant = xx * yy - xy * xy;
    return {(yy * xz - xy * yz) / determinant, (xx * yz - xy * xz) / determinant};
  }

 private:
  float count_ = 0;
  Vector sum_{};
  Vector by_x_{};
  float yy_ = 0;
  float yz_ = 0;
};

/// What a cell's lowest point is taken for.
enum class Cover : std::uint8_t {
  ground,
  object,  ///< Or a low outlier. It may yet turn out to be ground,
  bridge,  ///< and this may not.
  nothing = 0xFF,
};

struct Offset {
  std::int8_t x;
  std::int8_t y;

  [[nodiscard]] constexpr int squared() const { return x * x + y * y; }
};

/// One way along each of the four lines through a cell and its neighbours.
inline constexpr int line_count = 4;
constexpr Offset along_line(int line) {
  return {static_cast<std::int8_t>(line < 3 ? 1 : 0), static_cast<std::int8_t>(line < 3 ? line - 1 : 1)};
}

inline constexpr int max_search_radius = 6;

/// The cells around one, nearest first, to beyond max_search_radius.
inline std::vector<Offset> spiral() {
  constexpr int end = max_search_radius + 1;
  std::vector<Offset> offsets;
  for (int y = -end; y <= end; ++y) {
    for (int x = -end; x <= end; ++x) {
      if (x != 0 || y != 0) offsets.push_back({static_cast<std::int8_t>(x), static_cast<std::int8_t>(y)});
    }
  }
  std::ranges::stable_sort(offsets, {}, [](const Offset& offset) { return offset.squared(); });
  return offsets;
}

/// The lowest point of each cell, and the verdict on it so far.
struct Floor {
  Grid grid;
  const Offset* spiral;
  const Sample* lowest;
  Cover* cover;

  /// Calls `visit(other, its point from this cell's centre)` for the cells within `radius` that have a point, nearest
  /// first, until it has returned true `most` times. So a neighbourhood widens where points are sparse.
  template <class Visit>
  HOST_DEVICE void for_nearest(Cell cell, int radius, int most, Visit visit) const {
    for (const Offset* offset = spiral; most > 0 && offset->squared() <= radius * radius; ++offset) {
      const Cell other = grid.beside(cell, offset->x, offset->y);
      if (cover[other] != Cover::nothing && visit(other, lowest[other].point(offset->x, offset->y))) --most;
    }
  }
};

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE::terrain

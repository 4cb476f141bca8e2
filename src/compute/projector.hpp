#pragma once

// Stored positions to pixels. Every splatting pass shares this arithmetic, so they agree on each point's pixel and
// depth.

#include "compute/splatting.hpp"
#include "compute/system.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {

using Row = std::array<float, 4>;
/// From Projection::origin, in stored units.
using Offset = std::array<float, 3>;

HOST_DEVICE inline float along(const Row& row, const Offset& offset) {
  return row[0] * offset[0] + row[1] * offset[1] + row[2] * offset[2] + row[3];
}

struct ScreenPoint {
  float x;
  float y;
  float depth;
  float shrink;  ///< What perspective does to lengths there.
};

struct OffsetBox {
  Offset centre;
  Offset half;

  /// How far along(row) gets from its value at the centre.
  [[nodiscard]] HOST_DEVICE float reach(const Row& row) const {
    return std::abs(row[0]) * half[0] + std::abs(row[1]) * half[1] + std::abs(row[2]) * half[2];
  }
};

/// T is the stored type of the position.
template <class T>
struct Projector {
  static constexpr ScalarType type =
      std::is_integral_v<T> ? ScalarType::int32 : (sizeof(T) == 4 ? ScalarType::float32 : ScalarType::float64);

  PositionView position;
  Projection view;
  std::array<T, 3> origin;

  [[nodiscard]] HOST_DEVICE float offset(T stored, std::size_t axis) const {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<float>(static_cast<T>(static_cast<std::uint32_t>(stored) - origin[axis]));
    } else {
      return static_cast<float>(stored - origin[axis]);
    }
  }

  [[nodiscard]] HOST_DEVICE ScreenPoint project(T x, T y, T z) const {
    return project(x, y, z, [this](float depth) { return view.perspective ? 1 / depth : 1; });
  }
  /// For a caller that has a quicker way to the same shrink.
  template <class Shrink>
  [[nodiscard]] HOST_DEVICE ScreenPoint project(T x, T y, T z, Shrink shrink_at) const {
    const Offset point{offset(x, 0), offset(y, 1), offset(z, 2)};
    const float depth = along(view.depth, point);
    const float shrink = shrink_at(depth);
    return {along(view.x, point) * shrink, along(view.y, point) * shrink, depth, shrink};
  }

  [[nodiscard]] HOST_DEVICE OffsetBox box_of(std::uint32_t block) const {
    OffsetBox box;
    UNROLL
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const KeyRange keys = position[axis].blocks[block].finite;
      const float low = offset(stored_as<T>(type, keys.low), axis);
      const float high = offset(stored_as<T>(type, keys.high), axis);
      box.centre[axis] = 0.5F * (low + high);
      box.half[axis] = 0.5F * (high - low) + 1e-6F * std::abs(box.centre[axis]);
    }
    return box;
  }
};

/// Calls `function` with the Projector for the position's type.
template <class Function>
void with_projector(const PositionView& position, const Projection& view, Function function) {
  const auto as = [&]<class T>(T) {
    function(
        Projector<T>{position,
                     view,
                     {static_cast<T>(view.origin[0]), static_cast<T>(view.origin[1]), static_cast<T>(view.origin[2])}});
  };
  switch (position[0].encoding.type) {
    case ScalarType::int32: return as(std::int32_t{});
    case ScalarType::float32: return as(float{});
    default: return as(double{});
  }
}

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE

#pragma once

// What a PointSet holds. Only the files of this folder include this.

#include <array>

#include "compute/spatial/point_set.hpp"

namespace cloudsieve {

using Position = std::array<double, 3>;

/// A position in the columns' own type, which is int32, float or double.
template <class T>
using Stored = std::array<T, 3>;

/// Calls `function` with a zero of that type.
template <class Function>
decltype(auto) visit_coordinate(ScalarType type, Function function) {
  if (type == ScalarType::int32) return function(std::int32_t{});
  return type == ScalarType::float32 ? function(float{}) : function(double{});
}

/// A set's points as they lie in memory. Building the index moves them, so a point's number here is not its place in
/// the set's order.
struct Points {
  const std::byte* coordinates = nullptr;
  const std::uint32_t* places = nullptr;  ///< Null while they have not moved.
  std::uint32_t count = 0;
  ScalarType type = ScalarType::float32;  ///< Integers span less than 2^31, so that their differences fit.
  Position scale{1, 1, 1};                ///< Of integers.
  Position offset{};
  /// Two squared distances that were computed in floats are in the same order as the exact ones if one is more than
  /// so many times the other.
  float margin = 1;

  [[nodiscard]] constexpr std::uint32_t place(std::uint32_t point) const {
    return places != nullptr ? places[point] : point;
  }
  template <class T>
  [[nodiscard]] constexpr const Stored<T>& stored(std::uint32_t point) const {
    return reinterpret_cast<const Stored<T>*>(coordinates)[point];
  }
  template <class T>
  [[nodiscard]] constexpr double value(T stored, std::size_t axis) const {
    return std::is_integral_v<T> ? stored * scale[axis] + offset[axis] : stored;
  }
  template <class T>
  [[nodiscard]] constexpr Position position(const Stored<T>& stored) const {
    return {value(stored[0], 0), value(stored[1], 1), value(stored[2], 2)};
  }
  [[nodiscard]] constexpr Position position(std::uint32_t point) const {
    if (type == ScalarType::int32) return position(stored<std::int32_t>(point));
    return type == ScalarType::float32 ? position(stored<float>(point)) : stored<double>(point);
  }
};

struct PointSet::Storage {
  Points points;
  Allocation coordinates;
  Allocation places;
  Allocation nodes;  ///< Of the index, once it is built.

  std::array<Encoding, 3> encodings;  ///< Of the cloud's columns.
  std::uint32_t groups = 0;           ///< Of the cloud.
  Allocation kept;                    ///< The mask's byte for each group,
  Allocation running;                 ///< and the points kept up to its end.
  float* reaches = nullptr;           ///< See PointSet::note_reaches_in().
};

template <class T>
T* data_of(const Allocation& memory) {
  return reinterpret_cast<T*>(memory.get());
}

}  // namespace cloudsieve

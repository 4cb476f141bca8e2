#pragma once

#include "compute/algorithms.hpp"
#include "compute/spatial/point_set.hpp"

namespace cloudsieve {

struct alignas(32) ListedPoint {
  std::array<double, 3> position;
  std::uint32_t point;   ///< Its place in the cloud.
  std::uint32_t source;  ///< Its place in the file.
};

struct PointSet::Storage {
  Allocation memory;
  std::uint32_t count;
  double grid_step;  ///< Of integer positions; otherwise 0.

  [[nodiscard]] ListedPoint* points() const { return reinterpret_cast<ListedPoint*>(memory.get()); }
};

/// Moves values between a cloud and a PointSet.
class Listing : public Algorithms {
 public:
  using Algorithms::Algorithms;

  virtual void list(const PositionView& position, const MaskView& mask, const ColumnView& source_index,
                    ListedPoint* points) = 0;
  virtual void gather(const PointSet::Storage& set, const ColumnView& column, std::byte* values) = 0;
  virtual void scatter(const PointSet::Storage& set, const std::byte* values, const ColumnView& column) = 0;
  virtual void gather_flags(const PointSet::Storage& set, const ColumnView& column, KeyRange keys,
                            std::uint8_t* flags) = 0;
};

}  // namespace cloudsieve

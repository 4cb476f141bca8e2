#pragma once

#include "compute/algorithms.hpp"
#include "compute/spatial/storage.hpp"

namespace cloudsieve {

/// Moves values between a cloud and a PointSet.
class Listing : public Algorithms {
 public:
  using Algorithms::Algorithms;

  /// Fills the set's `running` and `coordinates`, from its `kept`.
  virtual void list(const PointSet::Storage& set, const PositionView& position) = 0;
  virtual void gather(const PointSet::Storage& set, const ColumnView& column, std::byte* values) = 0;
  virtual void scatter(const PointSet::Storage& set, const std::byte* values, const ColumnView& column) = 0;
  virtual void gather_flags(const PointSet::Storage& set, const ColumnView& column, KeyRange keys,
                            std::uint8_t* flags) = 0;
};

}  // namespace cloudsieve

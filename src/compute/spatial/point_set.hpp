#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "compute/views.hpp"
#include "memory/device.hpp"

namespace cloudsieve {

/// A private copy of the points of a mask, which can be searched while the cloud's VBOs are being drawn, and their
/// index, which is built on first use and then kept. It may pass between devices of one back end, and serves one thread
/// at a time. A search that is cancelled or fails leaves it usable.
///
/// The algorithms beside this header read and write plain device arrays with one value for each point, in the set's
/// order, which is the cloud's and never changes.
class PointSet {
 public:
  /// `count` is the number of points in `mask`. Within a Mapping; waits for the device.
  PointSet(Device& device, const PositionView& position, const MaskView& mask, std::uint32_t count);
  /// Of points that belong to no cloud, as three floats each. It shares the array, and never writes to it.
  PointSet(Allocation positions, std::uint32_t count);
  PointSet(PointSet&&) noexcept;
  PointSet& operator=(PointSet&&) noexcept;
  ~PointSet();

  [[nodiscard]] std::uint32_t size() const;

  // Within a Mapping, on the cloud's device, and while its points lie where they did. Values have the column's width.
  void gather(Device& device, const ColumnView& column, std::byte* values) const;
  void scatter(Device& device, const std::byte* values, const ColumnView& column) const;
  /// 1 for each point whose key in `column` is among `keys`, and otherwise 0.
  void gather_flags(Device& device, const ColumnView& column, KeyRange keys, std::uint8_t* flags) const;

  /// A search for each point's nearest then writes there how far off the last of them is.
  void note_reaches_in(float* reaches);

  /// For the algorithms.
  struct Storage;
  [[nodiscard]] Storage& storage() const { return *storage_; }

 private:
  std::unique_ptr<Storage> storage_;
};

}  // namespace cloudsieve

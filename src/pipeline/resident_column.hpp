#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "compute/views.hpp"
#include "core/progress.hpp"
#include "core/table.hpp"
#include "memory/buffer.hpp"

namespace cloudsieve {

class Reference;

/// One field of every point on the device: a VBO for each segment, and a range for each block.
class ResidentColumn {
 public:
  /// It takes no memory until allocate() or borrow().
  explicit ResidentColumn(Field field) : field_(std::move(field)) {}
  explicit ResidentColumn(const Column& source) : field_(source.field), source_(source) {}

  [[nodiscard]] const Field& field() const { return field_; }
  /// The numbers in file order, if they came from the host.
  [[nodiscard]] const std::optional<Column>& source() const { return source_; }
  [[nodiscard]] bool is_resident() const { return device_ != nullptr; }

  /// Changes whenever the numbers or their order may have. No two columns have the same one.
  [[nodiscard]] std::uint64_t stamp() const { return stamp_; }

  void allocate(Device& device, Layout layout, const Progress& progress = {});
  /// Computes on the source itself. The device must be the CPU.
  void borrow(Device& device, Layout layout);

  /// Within a Mapping.
  ColumnView view();
  ColumnView overwrite();
  [[nodiscard]] Buffer& segment(std::uint32_t index) { return segments_[index]; }

 private:
  void adopt(Device& device, Layout layout, std::vector<Buffer> segments);

  Field field_;
  std::optional<Column> source_;
  Device* device_ = nullptr;
  std::uint64_t stamp_ = 0;
  Layout layout_;
  std::vector<Buffer> segments_;
  Buffer ranges_;                      ///< The blocks' ranges, and then the extent.
  Buffer table_;                       ///< Where each segment is mapped.
  std::vector<std::byte*> addresses_;  ///< What the table holds.
};

using ColumnPtr = std::shared_ptr<ResidentColumn>;

/// The columns that a step sees.
struct Schema {
  std::vector<ColumnPtr> columns;  ///< x, y and z come first.
  /// The first three columns, or copies as doubles where their types are not ones that PositionView allows.
  std::array<ColumnPtr, 3> position;
  CoordinateSystem crs;
  Matrix moved = identity;               ///< As Table::moved.
  std::shared_ptr<Reference> reference;  ///< The latest that a step has named.

  [[nodiscard]] std::vector<Field> fields() const;
  /// Throws an Error that names `cloud` if there is no such field.
  [[nodiscard]] const ColumnPtr& require(std::string_view name, std::string_view cloud) const;
  /// Every column, once.
  [[nodiscard]] std::vector<ColumnPtr> all() const;
  /// Changes whenever the points may have moved.
  [[nodiscard]] std::uint64_t position_stamp() const;
};

/// Whether the first three fields have types that PositionView allows.
bool is_plain_position(std::span<const Field> fields);

}  // namespace cloudsieve

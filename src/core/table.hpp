#pragma once

#include <any>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/coordinate_system.hpp"
#include "core/field.hpp"
#include "core/matrix.hpp"

namespace cloudsieve {

/// A point's index fits 32 bits, with one value left over for "no point".
inline constexpr std::uint64_t max_points = 0xFFFF'FFFE;

/// Host memory that starts as zeros and takes no pages until written. It is aligned for vector loads, and `padding`
/// readable bytes follow its end, so that a loop may run on to the end of a block.
class HostBytes {
 public:
  static constexpr std::size_t alignment = 64;
  static constexpr std::size_t padding = 16384;

  HostBytes() = default;
  explicit HostBytes(std::size_t size);

  [[nodiscard]] std::byte* data() const { return start_; }
  /// A second owner of the same bytes.
  [[nodiscard]] std::shared_ptr<std::byte> share() const { return {memory_, start_}; }

 private:
  std::shared_ptr<void> memory_;
  std::byte* start_ = nullptr;
};

/// One field of every point, in the file's own type. Copies share their numbers.
class Column {
 public:
  Column(Field field, std::size_t size);

  Field field;

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::byte* data() { return bytes_.data(); }
  [[nodiscard]] const std::byte* data() const { return bytes_.data(); }
  [[nodiscard]] const HostBytes& bytes() const { return bytes_; }

  /// The stored numbers. T must be the field's type.
  template <class T>
  [[nodiscard]] std::span<T> stored() {
    return {reinterpret_cast<T*>(data()), size_};
  }
  template <class T>
  [[nodiscard]] std::span<const T> stored() const {
    return {reinterpret_cast<const T*>(data()), size_};
  }

  /// The value of one point, with the scale and offset applied.
  [[nodiscard]] double value(std::size_t point) const;

 private:
  std::size_t size_;
  HostBytes bytes_;
};

/// The fields that make a point's colour: channel = value * gain + bias, clamped to 0..1.
struct ColourFields {
  std::array<std::string, 3> names{"red", "green", "blue"};
  float gain = 1.0F / 255;
  float bias = 0;
};

/// The run of a table's points that came from one file.
struct Part {
  std::string name;
  std::size_t first = 0;
  std::size_t size = 0;
  CoordinateSystem crs;  ///< The file's own.
};

/// A cloud in host memory, in file order.
struct Table {
  std::string name;  ///< For titles and messages.
  std::size_t size = 0;
  /// The first three are "x", "y" and "z". A point whose position is not finite is counted but never kept.
  std::vector<Column> columns;
  std::optional<ColourFields> colour;  ///< Absent where the cloud has no colour, or it is all black.
  CoordinateSystem crs;
  std::vector<std::string> warnings;  ///< What was odd about the file.
  std::any origin;                    ///< What a writer of the same format needs. Only formats/ looks inside.
  std::vector<Part> parts;            ///< Empty unless several files were read as one.
  /// How the steps have moved the points since they were read; all NaN if not by a matrix.
  Matrix moved = identity;

  /// Appends a column of zeros. References to earlier columns lapse, but their data stays where it is.
  Column& add(Field field) { return columns.emplace_back(std::move(field), size); }
  [[nodiscard]] std::vector<Field> fields() const;
};

}  // namespace cloudsieve

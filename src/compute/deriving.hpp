#pragma once

#include <span>

#include "compute/algorithms.hpp"
#include "compute/program.hpp"
#include "compute/views.hpp"
#include "core/matrix.hpp"

namespace cloudsieve {

/// Numbers in an array that is not a column. They need not be aligned.
struct Strided {
  std::byte* data;
  std::ptrdiff_t stride;  ///< In bytes.
  ScalarType type;
};

/// Makes columns from other columns, and moves points to arrays and back.
class Deriving : public Algorithms {
 public:
  using Algorithms::Algorithms;

  /// Writes matrix * input into three float columns, for the points of `mask`. With `keep_length`, each result is
  /// scaled to the length of its input, as normals need.
  virtual void transform(const std::array<ColumnView, 3>& input, const MaskView& mask, const Matrix& matrix,
                         bool keep_length, const std::array<ColumnView, 3>& output) = 0;

  /// Writes the program's value, rounded to the column's type, for the points of `mask`. The others get the value of
  /// `before`, which has the same encoding, or NaN if that has no segments. Sets `*faults` if a value does not fit.
  virtual void assign(std::span<const Instruction> program, const MaskView& mask, const ColumnView& before,
                      const ColumnView& column, std::uint64_t* faults) = 0;

  /// Copies the points of `mask` between two columns of one type.
  virtual void copy_where(const ColumnView& from, const MaskView& mask, const ColumnView& to) = 0;

  /// Writes `count` numbers to the points from `first` on. The column has their type, or is of floats.
  virtual void copy_in(const Strided& from, std::uint32_t first, std::uint32_t count, const ColumnView& column) = 0;

  /// Writes the values of the points of `mask` without gaps and in file order, where their bits are `file_bits`. The
  /// array is aligned, and is of floats or of the column's type. With no segments in `column`, the values are the
  /// source indices, as int64; with none in `source_index`, a point's source index is its place.
  virtual void copy_out(const ColumnView& column, const MaskView& mask, const ColumnView& source_index,
                        const std::uint8_t* file_bits, const Strided& to) = 0;

  /// A byte, 0 or 1, for each bit.
  virtual void unpack_bits(const std::uint8_t* bits, std::uint32_t count, std::uint8_t* bytes) = 0;

  /// Writes the value of a range's low key to `ends[0]` and that of its high key to `ends[gap]`; NaN if it is empty.
  virtual void decode(const Encoding& encoding, const KeyRange* keys, double* ends, std::uint32_t gap) = 0;

  static constexpr std::uint32_t edge_vertices = 24;
  /// The x, y and z of both ends of each edge of a box, which is its least corner and then its greatest. A box of NaNs
  /// gives zeros.
  virtual void box_edges(const double* box, double* vertices) = 0;
};

}  // namespace cloudsieve

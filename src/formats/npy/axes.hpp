#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

// Which way round a plain array holds its points, in a file or in a caller's memory.
namespace cloudsieve::formats::npy {

/// Of two dimensions or more. The product of the sizes fits 64 bits.
struct Shape {
  std::vector<std::uint64_t> sizes;
  bool is_fortran = false;

  [[nodiscard]] std::uint64_t values() const;
  /// In values.
  [[nodiscard]] std::uint64_t stride(std::size_t axis) const;
};

/// The array's values at these places in its memory.
using ValuesAt = std::function<std::vector<double>(const std::vector<std::uint64_t>&)>;

struct FieldAxis {
  std::size_t axis = 0;
  std::string doubt;  ///< Empty where the evidence is clear.
};

/// Most arrays have their fields last, but images and tensors for learning have them first, or after a batch.
FieldAxis likely_axis(const Shape& shape, const ValuesAt& values_at);

struct ArrayGuess : FieldAxis {
  std::vector<std::string> names;
};

/// What the reader would make of an array in C's order, were it in a file.
ArrayGuess guess_array(const std::vector<std::uint64_t>& sizes, const ValuesAt& values_at);

}  // namespace cloudsieve::formats::npy

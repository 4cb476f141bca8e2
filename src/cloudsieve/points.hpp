#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "cloudsieve/types.hpp"

namespace cloudsieve::v1 {

/// Says where the caller's points are. It owns none of them. Strides are in bytes, and may be negative.
class Points {
 public:
  static Points on_host(std::size_t count) { return {Memory::host, count, nullptr}; }
  /// In CUDA memory. It is read after the work already queued on `stream`, and before any that is queued later.
  static Points on_device(std::size_t count, Stream stream = nullptr) { return {Memory::cuda, count, stream}; }

  /// x, y and z side by side, as in an array of structs.
  template <class T>
  Points& interleaved(const T* x, std::ptrdiff_t stride = 3 * sizeof(T)) {
    return field("x", x, stride).field("y", x + 1, stride).field("z", x + 2, stride);
  }
  /// One array of all x, then all y, then all z.
  template <class T>
  Points& planar(const T* x) {
    return field("x", x).field("y", x + count_).field("z", x + 2 * count_);
  }

  template <class T>
  Points& field(std::string name, const T* first, std::ptrdiff_t stride = sizeof(T)) {
    return field({std::move(name), type_of<T>()}, first, stride);
  }
  /// Throws unless there is a value for each point.
  template <class T>
  Points& field(std::string name, const std::vector<T>& values) {
    check_count(name, values.size());
    return field(std::move(name), values.data());
  }
  template <class T>
  Points& field(std::string name, const std::vector<T>&& gone_too_soon) = delete;
  Points& field(Field field, const void* first, std::ptrdiff_t stride);

 private:
  friend class detail::State;
  struct Input {
    Field field;
    const void* first;
    std::ptrdiff_t stride;
  };

  Points(Memory memory, std::size_t count, Stream stream) : memory_(memory), count_(count), stream_(stream) {}
  void check_count(const std::string& name, std::size_t count) const;

  Memory memory_;
  std::size_t count_;
  Stream stream_;
  std::vector<Input> inputs_;
};

}  // namespace cloudsieve::v1

#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "cloudsieve/types.hpp"

namespace cloudsieve::v1 {

/// Owns a result in the memory that its cloud computes on. It stays as it is whatever becomes of the cloud.
///
/// It is ready for work that is queued on the stream it was asked for, and may be destroyed while that work is pending.
/// Work on another stream needs an event to start, and must end first.
class Bytes {
 public:
  Bytes() = default;
  Bytes(Bytes&&) = default;
  Bytes& operator=(Bytes&&) = default;

  [[nodiscard]] void* data() const;
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Memory memory() const;
  /// Writes size() bytes. Waits for the device.
  void copy_to_host(void* to) const;

 private:
  friend class detail::State;
  explicit Bytes(std::shared_ptr<detail::Block> block) : block_(std::move(block)) {}

  std::shared_ptr<detail::Block> block_;
};

/// Bytes, as an array of T.
template <class T>
class Array {
 public:
  Array() = default;
  explicit Array(Bytes bytes) : bytes_(std::move(bytes)) {}

  [[nodiscard]] T* data() const { return static_cast<T*>(bytes_.data()); }
  [[nodiscard]] std::size_t size() const { return bytes_.size() / sizeof(T); }
  [[nodiscard]] Memory memory() const { return bytes_.memory(); }
  /// Waits for the device.
  [[nodiscard]] std::vector<T> download() const {
    std::vector<T> values(size());
    bytes_.copy_to_host(values.data());
    return values;
  }
  [[nodiscard]] Bytes bytes() && { return std::move(bytes_); }

 private:
  Bytes bytes_;
};

}  // namespace cloudsieve::v1

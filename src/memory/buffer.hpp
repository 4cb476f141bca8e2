#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "gl/handles.hpp"
#include "memory/device.hpp"

namespace cloudsieve {

/// Who reads a buffer.
enum class Readers : std::uint8_t { device, device_and_opengl };

/// Memory that the device computes on and that OpenGL may draw from. With interop the two are one VBO. Otherwise
/// OpenGL gets a copy, made when it asks and only if the contents have changed.
class Buffer {
 public:
  Buffer() = default;
  /// Filled with zeros.
  Buffer(Device& device, std::size_t bytes, Readers readers);
  /// Over memory that the device can already reach.
  Buffer(Device& device, std::size_t bytes, Allocation memory);

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  /// For the device, within a Mapping. After writing, call touch().
  template <class T = std::byte>
  [[nodiscard]] T* data() const {
    return reinterpret_cast<T*>(shared_ ? shared_->data() : memory_.get());
  }
  void touch() { copy_is_stale_ = true; }

  /// For OpenGL, outside any Mapping.
  GLuint vbo();

 private:
  Device* device_ = nullptr;
  std::size_t bytes_ = 0;
  std::unique_ptr<SharedVbo> shared_;
  Allocation memory_;
  Allocation staging_;
  gl::Handle copy_;
  bool copy_is_stale_ = true;
};

}  // namespace cloudsieve

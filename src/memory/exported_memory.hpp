#pragma once

#include <cstddef>
#include <memory>

#include "gl/handles.hpp"

namespace cloudsieve {

/// CUDA memory that OpenGL has imported through a file descriptor. CUDA reads a VBO backed by it at full bandwidth,
/// and a VBO that OpenGL allocated at about half of that.
class ExportedMemory {
 public:
  static bool is_supported(int device);
  /// Null when the GPU has too little memory left.
  static std::unique_ptr<ExportedMemory> allocate(int device, std::size_t bytes);

  ExportedMemory(unsigned long long allocation, std::size_t bytes) : allocation_(allocation), bytes_(bytes) {}
  ~ExportedMemory();
  ExportedMemory(const ExportedMemory&) = delete;
  ExportedMemory& operator=(const ExportedMemory&) = delete;

  /// A buffer over the whole memory, which must outlive it.
  [[nodiscard]] gl::Handle make_buffer() const;

 private:
  unsigned long long allocation_;
  std::size_t bytes_;
  gl::Handle imported_;
};

}  // namespace cloudsieve

#include "memory/buffer.hpp"

#include <algorithm>
#include <utility>

namespace cloudsieve {
namespace {

/// Neither OpenGL nor CUDA has empty buffers.
constexpr std::size_t min_bytes = 16;
constexpr std::size_t max_staging_bytes = std::size_t{8} << 20;

}  // namespace

Buffer::Buffer(Device& device, std::size_t bytes, Readers readers)
    : device_(&device), bytes_(std::max(bytes, min_bytes)) {
  if (readers == Readers::device_and_opengl) shared_ = device.allocate_vbo(bytes_);
  if (!shared_) memory_ = device.allocate(bytes_);
  if (device.is_gpu()) {
    const Mapping mapping(device);
    device.fill(data(), 0, bytes_);
  }
}

Buffer::Buffer(Device& device, std::size_t bytes, Allocation memory)
    : device_(&device), bytes_(bytes), memory_(std::move(memory)) {}

GLuint Buffer::vbo() {
  if (shared_) return shared_->name();
  if (copy_.name() == 0) copy_ = gl::make_buffer(bytes_, GL_DYNAMIC_STORAGE_BIT);
  if (!std::exchange(copy_is_stale_, false)) return copy_.name();

  for (std::size_t start = 0; start < bytes_; start += max_staging_bytes) {
    const std::size_t bytes = std::min(bytes_ - start, max_staging_bytes);
    const std::byte* source = data() + start;
    if (device_->is_gpu()) {
      if (!staging_) staging_ = device_->allocate_pinned(bytes);
      device_->download(staging_.get(), source, bytes);
      source = staging_.get();
    }
    glNamedBufferSubData(copy_.name(), static_cast<GLintptr>(start), static_cast<GLsizeiptr>(bytes), source);
  }
  return copy_.name();
}

}  // namespace cloudsieve

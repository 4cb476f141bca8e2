#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "memory/arena.hpp"

namespace cloudsieve {

#ifdef CLOUDSIEVE_CUDA
inline constexpr bool built_with_cuda = true;
#else
inline constexpr bool built_with_cuda = false;
#endif

/// Where points are computed on, and how OpenGL gets to see them.
enum class Backend : std::uint8_t {
  cuda,       ///< On the GPU, in the VBOs themselves.
  cuda_copy,  ///< On the GPU; what is drawn is copied to OpenGL through the host.
  cpu,
};

/// As `--backend` spells it.
std::string_view name_of(Backend backend);

/// Whether an OpenGL context is current and will draw from the device's buffers.
enum class Graphics : std::uint8_t { none, opengl };

/// Memory that an OpenGL buffer and the device both own.
class SharedVbo {
 public:
  virtual ~SharedVbo() = default;
  [[nodiscard]] virtual unsigned name() const = 0;
  /// Valid only within a Mapping, and may differ in the next.
  [[nodiscard]] virtual std::byte* data() const = 0;
};

/// A mark in the device's queue of work.
class Event {
 public:
  virtual ~Event() = default;
  virtual void record() = 0;
  /// Whether the work queued before record() is done. Never waits.
  [[nodiscard]] virtual bool reached() const = 0;
  /// Waits for both events.
  [[nodiscard]] virtual double milliseconds_since(const Event& start) const = 0;
};

/// A GPU with one stream, or the host's cores. Work runs in the order it was queued, and only download() and wait()
/// block. A device belongs to one thread, and must outlive what was allocated from it.
class Device {
 public:
  virtual ~Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  [[nodiscard]] Backend backend() const { return backend_; }
  [[nodiscard]] bool is_gpu() const { return backend_ != Backend::cpu; }
  [[nodiscard]] Arena& arena() { return arena_; }

  [[nodiscard]] virtual std::string name() const = 0;
  /// The cudaStream_t, or null on the CPU.
  [[nodiscard]] virtual void* stream() const = 0;

  virtual Allocation allocate(std::size_t bytes) = 0;
  /// Host memory that the device can write without blocking.
  virtual Allocation allocate_pinned(std::size_t bytes) = 0;
  /// Null unless the back end is `cuda` and there is an OpenGL context.
  virtual std::unique_ptr<SharedVbo> allocate_vbo(std::size_t /*bytes*/) { return nullptr; }
  virtual std::unique_ptr<Event> make_event() = 0;

  /// Either side may be host or device memory. An unpinned source may be reused as soon as this returns.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void fill(void* to, std::uint8_t value, std::size_t bytes) = 0;
  virtual void wait() = 0;
  /// Lets the calling thread use the device, once the last one has stopped.
  virtual void adopt_thread() {}
  /// Promises that no other queue will use its memory. Freeing a slice's worth then waits for none of them, where it
  /// would stall until the LAZ coder's batches were done.
  virtual void keep_memory_to_itself() {}

  void download(void* to, const void* from, std::size_t bytes) {
    copy(to, from, bytes);
    wait();
  }
  template <class T>
  T download(const T* from) {
    T value;
    download(&value, from, sizeof value);
    return value;
  }

 protected:
  explicit Device(Backend backend) : backend_(backend), arena_([this](std::size_t bytes) { return allocate(bytes); }) {}

  [[nodiscard]] bool is_mapped() const { return mappings_ > 0; }

 private:
  friend class Mapping;
  virtual void map_all() {}
  virtual void unmap_all() noexcept {}

  Backend backend_;
  Arena arena_;
  int mappings_ = 0;
};

/// A scope in which the device may use every shared buffer, and OpenGL may use none. Scopes nest; the outermost maps
/// all buffers in one call.
class Mapping {
 public:
  explicit Mapping(Device& device) : device_(device) {
    if (device.mappings_ == 0) device.map_all();
    ++device.mappings_;
  }
  ~Mapping() {
    if (--device_.mappings_ == 0) device_.unmap_all();
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

 private:
  Device& device_;
};

/// A scratch copy of host values.
template <class T>
Scratch<T> to_device(Device& device, std::span<const T> values) {
  Scratch<T> copy(device.arena(), values.size());
  device.copy(copy.data(), values.data(), values.size_bytes());
  return copy;
}

/// Why `backend` cannot run here, or nothing if it can.
std::optional<std::string> obstacle_to(Backend backend, Graphics graphics);

/// Opens `backend`, or else throws; with none, the best that runs here.
std::unique_ptr<Device> open_device(std::optional<Backend> backend, Graphics graphics);

}  // namespace cloudsieve

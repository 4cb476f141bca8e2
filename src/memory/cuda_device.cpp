#include "memory/cuda_device.hpp"

#include "gl/handles.hpp"
// glad must come before the OpenGL header that this one includes.
#include <cuda_gl_interop.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "memory/block_pool.hpp"
#include "memory/cuda_check.hpp"
#include "memory/exported_memory.hpp"
#include "memory/kernel_probe.hpp"
#include "memory/uploader.hpp"

namespace cloudsieve {
namespace {

/// A larger buffer registers without error, and then maps with a wrong size.
constexpr std::size_t max_vbo_bytes = (std::size_t{1} << 31) - 1;
/// Exported memory comes in pieces of 2 MiB, and a small buffer has no bandwidth to gain from it.
constexpr std::size_t min_exported_bytes = std::size_t{1} << 20;
constexpr BlockPool::Limits for_lidar_frames{8U << 20, 64U << 20}, for_slices{128U << 20, 512U << 20};

template <class Handle, auto Destroy>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, std::integral_constant<decltype(Destroy), Destroy>>;

[[noreturn]] void throw_out_of_memory(std::size_t bytes) {
  cudaGetLastError();
  std::size_t free = 0;
  std::size_t total = 0;
  cudaMemGetInfo(&free, &total);
  throw OutOfGpuMemory(
      "out of GPU memory: {:.0f} MB more were needed, and {:.0f} of {:.0f} MB are free; try --backend cpu", bytes / 1e6,
      free / 1e6, total / 1e6);
}

Allocation allocate_or_null(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    return nullptr;
  }
  check_cuda(status, "allocate memory");
  return {static_cast<std::byte*>(memory), cudaFree};
}

Allocation pin(std::size_t bytes) {
  void* memory = nullptr;
  check_cuda(cudaMallocHost(&memory, bytes), "allocate pinned memory");
  return {static_cast<std::byte*>(memory), cudaFreeHost};
}

/// For every stream's work, as cudaFree() does: a library's caller may free a result that their own stream still reads.
void wait_for_gpu(int ordinal) {
  int current = 0;
  check_cuda(cudaGetDevice(&current), "select the GPU");
  if (current != ordinal) check_cuda(cudaSetDevice(ordinal), "select the GPU");
  const cudaError_t status = cudaDeviceSynchronize();
  if (current != ordinal) check_cuda(cudaSetDevice(current), "select the GPU");
  check_cuda(status, "finish its work");
}

/// The devices that are open on one GPU share it, since each search in the background has a new one.
std::shared_ptr<BlockPool> pool_of(int ordinal) {
  static std::mutex mutex;
  static std::map<int, std::weak_ptr<BlockPool>> pools;
  const std::scoped_lock lock(mutex);
  auto pool = pools[ordinal].lock();
  if (!pool)
    pools[ordinal] = pool =
        std::make_shared<BlockPool>(allocate_or_null, [ordinal] { wait_for_gpu(ordinal); }, for_lidar_frames);
  return pool;
}

/// Without this, a card of another architecture would be accepted, and fail in its first step.
void check_kernels() {
  const cudaError_t status = probe_kernels();
  if (status != cudaErrorNoKernelImageForDevice && status != cudaErrorInvalidDeviceFunction)
    return check_cuda(status, "load the program's kernels");
  cudaGetLastError();
  int ordinal = 0;
  cudaDeviceProp card{};
  check_cuda(cudaGetDevice(&ordinal), "select the GPU");
  check_cuda(cudaGetDeviceProperties(&card, ordinal), "describe the GPU");
  throw Error("this program has no kernels for the {0} (sm_{1}{2}); build it with -DCMAKE_CUDA_ARCHITECTURES={1}{2}",
              card.name, card.major, card.minor);
}

int device_of_gl_context() {
  unsigned count = 0;
  int device = 0;
  check_cuda(cudaGLGetDevices(&count, &device, 1, cudaGLDeviceListAll), "find the GPU of the OpenGL context");
  if (count == 0) throw Error("OpenGL does not run on a CUDA device");
  return device;
}

Owner<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> register_vbo(const gl::Handle& vbo) {
  cudaGraphicsResource_t resource = nullptr;
  check_cuda(cudaGraphicsGLRegisterBuffer(&resource, vbo.name(), cudaGraphicsRegisterFlagsNone), "register a VBO");
  return {resource, {}};
}

class CudaEvent final : public Event {
 public:
  explicit CudaEvent(cudaStream_t stream) : stream_(stream) {
    cudaEvent_t event = nullptr;
    check_cuda(cudaEventCreate(&event), "create an event");
    event_.reset(event);
  }
  void record() override { check_cuda(cudaEventRecord(event_.get(), stream_), "record an event"); }
  [[nodiscard]] bool reached() const override {
    const cudaError_t status = cudaEventQuery(event_.get());
    if (status != cudaErrorNotReady) check_cuda(status, "finish its work");
    return status == cudaSuccess;
  }
  [[nodiscard]] double milliseconds_since(const Event& start) const override {
    float milliseconds = 0;
    check_cuda(cudaEventSynchronize(event_.get()), "finish its work");
    check_cuda(cudaEventElapsedTime(&milliseconds, dynamic_cast<const CudaEvent&>(start).event_.get(), event_.get()),
               "time its work");
    return milliseconds;
  }

 private:
  cudaStream_t stream_;
  Owner<cudaEvent_t, cudaEventDestroy> event_;
};

class CudaDevice final : public Device {
 public:
  CudaDevice(Backend backend, Graphics graphics)
      : Device(backend), interop_(backend == Backend::cuda && graphics == Graphics::opengl) {
    if (interop_) check_cuda(cudaSetDevice(device_of_gl_context()), "select the GPU");
    check_cuda(cudaGetDevice(&ordinal_), "select the GPU");
    cudaStream_t stream = nullptr;
    check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
    stream_.reset(stream);
    pool_ = pool_of(ordinal_);
  }

  [[nodiscard]] std::string name() const override {
    cudaDeviceProp properties{};
    check_cuda(cudaGetDeviceProperties(&properties, ordinal_), "describe the GPU");
    return properties.name;
  }
  [[nodiscard]] void* stream() const override { return stream_.get(); }

  Allocation allocate(std::size_t bytes) override {
    Allocation memory = pool_->take(bytes);
    if (!memory) throw_out_of_memory(bytes);
    return memory;
  }
  Allocation allocate_pinned(std::size_t bytes) override {
    return pinned_pool_ ? pinned_pool_->take(bytes) : pin(bytes);
  }
  std::unique_ptr<SharedVbo> allocate_vbo(std::size_t bytes) override {
    return interop_ ? std::make_unique<Vbo>(*this, bytes) : nullptr;
  }
  std::unique_ptr<Event> make_event() override { return std::make_unique<CudaEvent>(stream_.get()); }

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (Uploader::is_quicker(to, from, bytes)) return uploader_.copy(to, from, bytes);
    check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.get()), "copy memory");
  }
  void fill(void* to, std::uint8_t value, std::size_t bytes) override {
    check_cuda(cudaMemsetAsync(to, value, bytes, stream_.get()), "fill memory");
  }
  void adopt_thread() override { check_cuda(cudaSetDevice(ordinal_), "select the GPU"); }
  void keep_memory_to_itself() override {
    pool_ = std::make_shared<BlockPool>(allocate_or_null, [this] { wait(); }, for_slices);
    pinned_pool_ = std::make_shared<BlockPool>(pin, [this] { wait(); }, for_lidar_frames);
  }
  void wait() override { check_cuda(cudaStreamSynchronize(stream_.get()), "finish its work"); }

 private:
  /// Registered once, and mapped whenever the device is. Each buffer adds to the time that mapping takes, so one that
  /// OpenGL has never asked for, such as a column under the splat, stays mapped in between.
  class Vbo final : public SharedVbo {
   public:
    Vbo(CudaDevice& device, std::size_t bytes) : device_(device), bytes_(bytes) {
      if (bytes > max_vbo_bytes) throw Error("a buffer of {} bytes is too large for CUDA to share with OpenGL", bytes);
      if (bytes >= min_exported_bytes && ExportedMemory::is_supported(device.ordinal_)) {
        memory_ = ExportedMemory::allocate(device.ordinal_, bytes);
        if (!memory_) throw_out_of_memory(bytes);
        vbo_ = memory_->make_buffer();
      } else {
        vbo_ = gl::make_buffer(bytes, 0);
      }
      resource_ = register_vbo(vbo_);
      cudaGraphicsResource_t resource = resource_.get();
      check_cuda(cudaGraphicsMapResources(1, &resource, device.stream_.get()), "map a VBO");
    }
    ~Vbo() override {
      cudaGraphicsResource_t resource = resource_.get();
      if (!is_drawn_ || device_.is_mapped()) cudaGraphicsUnmapResources(1, &resource, device_.stream_.get());
      cudaStreamSynchronize(device_.stream_.get());
      std::erase(device_.drawn_, resource);
    }
    Vbo(const Vbo&) = delete;
    Vbo& operator=(const Vbo&) = delete;

    [[nodiscard]] unsigned name() const override {
      if (device_.is_mapped()) throw std::logic_error("OpenGL must not use a mapped buffer");
      if (!is_drawn_) {
        cudaGraphicsResource_t resource = resource_.get();
        check_cuda(cudaGraphicsUnmapResources(1, &resource, device_.stream_.get()), "unmap a VBO");
        device_.drawn_.push_back(resource);
        is_drawn_ = true;
      }
      return vbo_.name();
    }
    [[nodiscard]] std::byte* data() const override {
      void* data = nullptr;
      std::size_t bytes = 0;
      check_cuda(cudaGraphicsResourceGetMappedPointer(&data, &bytes, resource_.get()), "find a mapped VBO");
      if (bytes < bytes_ || bytes > max_vbo_bytes) throw Error("CUDA mapped {} bytes of a VBO of {}", bytes, bytes_);
      return static_cast<std::byte*>(data);
    }

   private:
    CudaDevice& device_;
    std::size_t bytes_;
    mutable bool is_drawn_ = false;
    // These die in the order that the drivers require: last first.
    std::unique_ptr<ExportedMemory> memory_;
    gl::Handle vbo_;
    Owner<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> resource_;
  };

  void map_all() override {
    if (drawn_.empty()) return;
    check_cuda(cudaGraphicsMapResources(static_cast<int>(drawn_.size()), drawn_.data(), stream_.get()), "map the VBOs");
  }
  void unmap_all() noexcept override {
    if (drawn_.empty()) return;
    cudaGraphicsUnmapResources(static_cast<int>(drawn_.size()), drawn_.data(), stream_.get());
  }

  bool interop_;
  int ordinal_ = 0;
  Owner<cudaStream_t, cudaStreamDestroy> stream_;
  std::shared_ptr<BlockPool> pool_;
  std::shared_ptr<BlockPool> pinned_pool_;     ///< May be null.
  std::vector<cudaGraphicsResource_t> drawn_;  ///< The VBOs that OpenGL has asked for.
  Uploader uploader_{*this};
};

}  // namespace

bool has_cuda_gpu() {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) cudaGetLastError();
  return count > 0;
}

std::optional<std::string> obstacle_to_cuda(bool interop) {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    cudaGetLastError();
    return "no NVIDIA driver is installed";
  }
  try {
    int count = 0;
    check_cuda(cudaGetDeviceCount(&count), "find a GPU");
    if (interop) {
      // Some drivers name a device and refuse only when asked to share.
      check_cuda(cudaSetDevice(device_of_gl_context()), "select the GPU");
      register_vbo(gl::make_buffer(256, 0));
    }
    check_kernels();
  } catch (const Error& error) {
    return error.what();
  }
  return std::nullopt;
}

std::uint64_t free_cuda_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check_cuda(cudaMemGetInfo(&free, &total), "describe its memory");
  return free;
}

std::unique_ptr<Device> open_cuda_device(Backend backend, Graphics graphics) {
  return std::make_unique<CudaDevice>(backend, graphics);
}

}  // namespace cloudsieve

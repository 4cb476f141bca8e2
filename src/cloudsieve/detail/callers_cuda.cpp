#include "cloudsieve/detail/callers_cuda.hpp"

#ifdef CLOUDSIEVE_CUDA
#include <cuda.h>

#include "memory/cuda_check.hpp"
#endif

namespace cloudsieve::v1::detail {

#ifdef CLOUDSIEVE_CUDA

int current_gpu() {
  int gpu = 0;
  check_cuda(cudaGetDevice(&gpu), "select the GPU");
  return gpu;
}

GpuScope::GpuScope(int gpu) {
  if (gpu < 0) return;
  before_ = current_gpu();
  check_cuda(cudaSetDevice(gpu), "select the GPU");
}

GpuScope::~GpuScope() {
  if (before_ >= 0) cudaSetDevice(before_);
}

void StreamMark::order(void* earlier, void* later) {
  if (!event_) {
    cudaEvent_t made = nullptr;
    check_cuda(cudaEventCreateWithFlags(&made, cudaEventDisableTiming), "create an event");
    event_.reset(made, cudaEventDestroy);
  }
  auto* event = static_cast<cudaEvent_t>(event_.get());
  check_cuda(cudaEventRecord(event, static_cast<cudaStream_t>(earlier)), "record an event on the stream");
  check_cuda(cudaStreamWaitEvent(static_cast<cudaStream_t>(later), event), "make the stream wait");
}

void StreamMark::download(void* to, const void* from, std::size_t bytes) const {
  check_cuda(cudaEventSynchronize(static_cast<cudaEvent_t>(event_.get())), "finish its work");
  check_cuda(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost), "copy memory");
}

std::optional<DeviceAddress> locate(const void* pointer) {
  cudaPointerAttributes attributes{};
  if (cudaPointerGetAttributes(&attributes, pointer) != cudaSuccess) {
    cudaGetLastError();
    return std::nullopt;
  }
  if (attributes.type != cudaMemoryTypeDevice && attributes.type != cudaMemoryTypeManaged) return std::nullopt;

  // The runtime does not know where an allocation ends, and the driver is not linked.
  void* function = nullptr;
  check_cuda(cudaGetDriverEntryPointByVersion("cuPointerGetAttribute", &function, 12000, cudaEnableDefault, nullptr),
             "load the driver");
  const auto describe = reinterpret_cast<decltype(cuPointerGetAttribute)*>(function);
  const auto address = reinterpret_cast<CUdeviceptr>(pointer);
  CUdeviceptr start = 0;
  std::size_t bytes = 0;
  if (describe(&start, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, address) != CUDA_SUCCESS ||
      describe(&bytes, CU_POINTER_ATTRIBUTE_RANGE_SIZE, address) != CUDA_SUCCESS) {
    throw Error("the NVIDIA driver could not describe the memory at {}", pointer);
  }
  return DeviceAddress{attributes.device, attributes.type == cudaMemoryTypeManaged, address - start,
                       start + bytes - address};
}

#else

int current_gpu() { return -1; }
GpuScope::GpuScope(int /*gpu*/) {}
GpuScope::~GpuScope() = default;
void StreamMark::order(void* /*earlier*/, void* /*later*/) {}
void StreamMark::download(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/) const {}
std::optional<DeviceAddress> locate(const void* /*pointer*/) { return std::nullopt; }

#endif

}  // namespace cloudsieve::v1::detail

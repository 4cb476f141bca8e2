#include "memory/exported_memory.hpp"

#include <cuda.h>

#include "gl/driver.hpp"
#include "memory/cuda_check.hpp"

namespace cloudsieve {
namespace {

/// Driver calls are looked up, not linked, so that the program starts where there is no driver.
template <class Function>
Function* driver_call(const char* name) {
  void* function = nullptr;
  check_cuda(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault, nullptr), "load the driver");
  if (function == nullptr) throw Error("the NVIDIA driver has no {}", name);
  return reinterpret_cast<Function*>(function);
}

struct Driver {
  decltype(cuDeviceGetAttribute)* attribute = driver_call<decltype(cuDeviceGetAttribute)>("cuDeviceGetAttribute");
  decltype(cuMemCreate)* create = driver_call<decltype(cuMemCreate)>("cuMemCreate");
  decltype(cuMemRelease)* release = driver_call<decltype(cuMemRelease)>("cuMemRelease");
  decltype(cuMemGetAllocationGranularity)* granularity =
      driver_call<decltype(cuMemGetAllocationGranularity)>("cuMemGetAllocationGranularity");
  decltype(cuMemExportToShareableHandle)* share =
      driver_call<decltype(cuMemExportToShareableHandle)>("cuMemExportToShareableHandle");
};

const Driver& driver() {
  static const Driver calls;
  return calls;
}

void check_driver(CUresult status, std::string_view action) {
  if (status != CUDA_SUCCESS)
    throw Error("the NVIDIA driver could not {} (error {})", action, static_cast<int>(status));
}

}  // namespace

bool ExportedMemory::is_supported(int device) {
  int supported = 0;
  check_driver(driver().attribute(&supported, CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED, device),
               "describe the GPU");
  return supported != 0 && GLAD_GL_EXT_memory_object_fd != 0;
}

std::unique_ptr<ExportedMemory> ExportedMemory::allocate(int device, std::size_t bytes) {
  const CUmemAllocationProp properties{.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                       .requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                                       .location = {CU_MEM_LOCATION_TYPE_DEVICE, device}};
  std::size_t unit = 0;
  check_driver(driver().granularity(&unit, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM), "describe its memory");
  bytes = (bytes + unit - 1) / unit * unit;

  CUmemGenericAllocationHandle allocation = 0;
  const CUresult status = driver().create(&allocation, bytes, &properties, 0);
  if (status == CUDA_ERROR_OUT_OF_MEMORY) return nullptr;
  check_driver(status, "allocate shareable memory");
  auto memory = std::make_unique<ExportedMemory>(allocation, bytes);

  int descriptor = -1;
  check_driver(driver().share(&descriptor, allocation, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0), "export memory");
  memory->imported_ = gl::make_memory_object();
  // OpenGL takes the descriptor over.
  glImportMemoryFdEXT(memory->imported_.name(), bytes, GL_HANDLE_TYPE_OPAQUE_FD_EXT, descriptor);
  gl::check_errors();
  return memory;
}

// NOLINTNEXTLINE(bugprone-exception-escape): driver() throws only when first called, which allocate() has done.
ExportedMemory::~ExportedMemory() {
  imported_ = {};
  driver().release(allocation_);
}

gl::Handle ExportedMemory::make_buffer() const {
  gl::Handle buffer = gl::make_buffer();
  glNamedBufferStorageMemEXT(buffer.name(), static_cast<GLsizeiptr>(bytes_), imported_.name(), 0);
  gl::check_errors();
  return buffer;
}

}  // namespace cloudsieve

#include "memory/device.hpp"

#include "core/error.hpp"
#include "memory/cuda_device.hpp"
#include "memory/fork_guard.hpp"
#include "memory/host_device.hpp"

namespace cloudsieve {

std::string_view name_of(Backend backend) {
  if (backend == Backend::cpu) return "cpu";
  return backend == Backend::cuda ? "cuda" : "cuda-copy";
}

std::optional<std::string> obstacle_to(Backend backend, Graphics graphics) {
  if (backend == Backend::cpu) return std::nullopt;
  if constexpr (built_with_cuda) return obstacle_to_cuda(backend == Backend::cuda && graphics == Graphics::opengl);
#ifdef CUDA_OBSTACLE
  return "this program was built for the CPU only, because " CUDA_OBSTACLE;
#else
  return "this program was built without nvcc";
#endif
}

std::unique_ptr<Device> open_device(std::optional<Backend> backend, Graphics graphics) {
  require_unforked();
  if (!backend) {
    backend = Backend::cpu;
    if (!obstacle_to(Backend::cuda_copy, graphics))
      backend = obstacle_to(Backend::cuda, graphics) ? Backend::cuda_copy : Backend::cuda;
  } else if (const auto obstacle = obstacle_to(*backend, graphics)) {
    throw Error("--backend {} cannot run here: {}; see `cloudsieve doctor`", name_of(*backend), *obstacle);
  }
  if constexpr (built_with_cuda) {
    if (backend != Backend::cpu) return open_cuda_device(*backend, graphics);
  }
  return open_host_device();
}

}  // namespace cloudsieve

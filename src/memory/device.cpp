#include "memory/device.hpp"

#include "cloud/error.hpp"
#include "memory/cuda_device.hpp"
#include "memory/host_device.hpp"

namespace cloudsieve {

std::string_view name_of(Mode mode) {
  if (mode == Mode::cpu) return "cpu";
  return mode == Mode::cuda ? "cuda" : "cuda-copy";
}

std::optional<std::string> obstacle_to(Mode mode, Graphics graphics) {
  if (mode == Mode::cpu) return std::nullopt;
  if constexpr (built_with_cuda) return obstacle_to_cuda(mode == Mode::cuda && graphics == Graphics::opengl);
  return "this program was built without nvcc";
}

std::unique_ptr<Device> open_device(std::optional<Mode> mode, Graphics graphics) {
  if (!mode) {
    mode = Mode::cpu;
    if (!obstacle_to(Mode::cuda_copy, graphics))
      mode = obstacle_to(Mode::cuda, graphics) ? Mode::cuda_copy : Mode::cuda;
  } else if (const auto obstacle = obstacle_to(*mode, graphics)) {
    throw Error("--backend {} cannot run here: {}; see `cloudsieve doctor`", name_of(*mode), *obstacle);
  }
  if constexpr (built_with_cuda) {
    if (mode != Mode::cpu) return open_cuda_device(*mode, graphics);
  }
  return open_host_device();
}

}  // namespace cloudsieve

#include "formats/coprocessor.hpp"

#include "formats/laz/run.hpp"
#include "memory/device.hpp"
#include "memory/free_memory.hpp"

namespace cloudsieve {

const Coprocessor* coprocessor_for(std::optional<Backend> backend) {
  if constexpr (built_with_cuda) {
    static const Coprocessor gpu{formats::laz::warp_codec(),
                                 [] { return open_device(Backend::cuda_copy, Graphics::none); }, free_gpu_memory, 32};
    if (backend != Backend::cpu) return &gpu;
  }
  return nullptr;
}

}  // namespace cloudsieve

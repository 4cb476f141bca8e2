#include "pipeline/shared_engine.hpp"

#include "memory/gpu_failure.hpp"

namespace cloudsieve {

void SharedEngine::run(const std::function<void(Engine&)>& work) {
  const std::scoped_lock lock(mutex_);
  if (!fallback_) {
    const std::scoped_lock turn(turn_);
    try {
      engine_.device->adopt_thread();
      return work(engine_);
    } catch (const std::exception& error) {
      if (!may_fall_back_ || !is_out_of_gpu_memory(error)) throw;
      engine_.device->arena().trim();
    }
    fallback_.emplace(Backend::cpu, Graphics::none);
  }
  work(*fallback_);
}

}  // namespace cloudsieve

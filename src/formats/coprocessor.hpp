#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "core/parallel.hpp"

namespace cloudsieve {

class Device;
enum class Backend : std::uint8_t;
namespace formats::laz {
struct Codec;
}

/// A device that readers and writers may hand the coding of a large file to. They open queues of their own on it.
struct Coprocessor {
  const formats::laz::Codec& laz;
  std::function<std::unique_ptr<Device>()> open;
  std::uint64_t (*free_memory)();
  /// The LAZ chunks that one core codes in the time that this takes for a batch of them.
  std::uint32_t chunks_per_core;

  /// Whether so many chunks side by side take less time than they would on the cores.
  [[nodiscard]] bool pays_for(std::uint64_t chunks) const {
    return chunks != 0 && chunks >= chunks_per_core * core_count();
  }
};

/// The GPU, unless the back end is the CPU; none is `auto`. CUDA is not started before a large file needs it, and if it
/// then cannot be, the cores do the work.
const Coprocessor* coprocessor_for(std::optional<Backend> backend);

}  // namespace cloudsieve

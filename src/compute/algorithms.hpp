#pragma once

#include <cstdint>
#include <memory>

#include "memory/device.hpp"

namespace cloudsieve {

/// A Thrust back end.
enum class System : std::uint8_t { cpu, cuda };

/// The base of a family of algorithms. Its header declares them, and its source file is compiled once for each System.
class Algorithms {
 public:
  explicit Algorithms(Device& device) : device_(device) {}
  virtual ~Algorithms() = default;
  Algorithms(const Algorithms&) = delete;
  Algorithms& operator=(const Algorithms&) = delete;

 protected:
  Device& device_;
};

/// Each compilation of a family's source file defines this for its own System.
template <class Family, System>
std::unique_ptr<Family> make_algorithms(Device& device);

template <class Family>
std::unique_ptr<Family> algorithms_for(Device& device) {
  if constexpr (built_with_cuda) {
    if (device.is_gpu()) return make_algorithms<Family, System::cuda>(device);
  }
  return make_algorithms<Family, System::cpu>(device);
}

}  // namespace cloudsieve

#pragma once

#include <memory>
#include <optional>

#include "compute/arranging.hpp"
#include "compute/deriving.hpp"
#include "compute/labelling.hpp"
#include "compute/masking.hpp"
#include "compute/splatting.hpp"
#include "compute/statistics.hpp"
#include "memory/device.hpp"

namespace cloudsieve {

/// A device and the algorithms compiled for it. They take and leave their data in device memory, queue their work on
/// the device's stream, and neither wait nor read back unless they say so.
struct Engine {
  explicit Engine(std::unique_ptr<Device> opened);
  Engine(std::optional<Backend> backend, Graphics graphics) : Engine(open_device(backend, graphics)) {}

  const std::unique_ptr<Device> device;
  const std::unique_ptr<Arranging> arranging;
  const std::unique_ptr<Deriving> deriving;
  const std::unique_ptr<Labelling> labelling;
  const std::unique_ptr<Masking> masking;
  const std::unique_ptr<Splatting> splatting;
  const std::unique_ptr<Statistics> statistics;
};

}  // namespace cloudsieve

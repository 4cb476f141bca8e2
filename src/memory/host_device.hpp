#pragma once

#include "memory/device.hpp"

namespace cloudsieve {

std::unique_ptr<Device> open_host_device();

}  // namespace cloudsieve

#pragma once

#include <array>

namespace cloudsieve {

/// An axis-aligned box in the file's coordinates, faces included.
struct Bounds {
  std::array<double, 3> min{};
  std::array<double, 3> max{};

  bool operator==(const Bounds&) const = default;
};

}  // namespace cloudsieve

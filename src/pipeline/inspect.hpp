#pragma once

#include <string>
#include <vector>

#include "pipeline/pipeline.hpp"

namespace cloudsieve {

struct PointFacts {
  std::string file;
  std::uint64_t source_index = 0;  ///< In that file.
  std::array<double, 3> position{};
  /// Every field's name and exact value, as the steps so far leave it.
  std::vector<std::pair<std::string, std::string>> fields;
};

/// Of the point at this place in the cloud. These wait for the device.
PointFacts facts_of(Pipeline& pipeline, std::uint32_t point);

}  // namespace cloudsieve

#pragma once

#include <cstdint>
#include <map>

#include "pipeline/pipeline.hpp"

namespace cloudsieve {

/// The number of points in each class that has any.
using Census = std::map<int, std::uint64_t>;

/// Of the kept points, by the field "classification". Only whole numbers that 16 bits can hold are classes. Waits for
/// the steps.
Census take_census(Pipeline& pipeline);

}  // namespace cloudsieve

#pragma once

#include "pipeline/resident_cloud.hpp"
#include "steps/step.hpp"

namespace cloudsieve {

/// The keys that pass those of the two bounds that are plain numbers.
KeyRange fixed_keys(const Encoding& encoding, const Bound& low, const Bound& high);

/// The test that a class, crop, expression or lasso step comes to; an empty one for any other. It brings the fields
/// that it needs to the device, and throws if one is missing. Within a Mapping.
PointTest point_test(ResidentCloud& cloud, const Schema& schema, const Action& action);

}  // namespace cloudsieve

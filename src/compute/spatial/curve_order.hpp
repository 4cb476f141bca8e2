#pragma once

// Only the algorithms' source files include this.

#include "compute/spatial/tree.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {

/// The places of a set's points along a Morton curve. It is all that they need to visit another set's index, and costs
/// half as much as their own. Null where they have that index, which they are given if one curve leaves them crowded.
Allocation order_along_curve(Device& device, PointSet::Storage& set, const Progress& progress);

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE

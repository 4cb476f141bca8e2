#pragma once

#include "compute/splatting.hpp"
#include "compute/system.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {

/// The tuned part of the splat. In a large cloud nearly every block falls on a few pixels, so its points compete in a
/// private tile, and only each pixel's winner goes to `nearest`, which ends up as if all had. `counts_left` gets the
/// mask's counts, but 0 for the blocks that were drawn. The position must have its blocks' ranges, and the view's least
/// point size must be 1.
void splat_small_blocks(Device& device, const PositionView& position, const MaskView& mask, const Projection& view,
                        std::uint64_t* nearest, std::uint16_t* counts_left);

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE

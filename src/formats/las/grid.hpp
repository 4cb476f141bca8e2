#pragma once

#include "formats/las/header.hpp"
#include "formats/writer.hpp"

namespace cloudsieve::formats::las {

/// Gives `header`, which is still the source's, the scales and offsets for the request's positions.
///
/// For the points of one LAS file they are planned from its header, the way the points have moved, and the first kept
/// point. A first slice knows those as well as the whole cloud does, so both write the same bytes. Other clouds, and
/// whole ones that prove their header wrong, get a grid fitted to the kept points.
void choose_grid(const WriteRequest& request, Header& header);

/// What to tell a user whose later slice has a position beyond the grid.
std::string_view grid_remedy(const WriteRequest& request);

}  // namespace cloudsieve::formats::las

#pragma once

#include "document/document.hpp"
#include "viewer/app/layer_editor.hpp"

namespace cloudsieve {

/// A plate in the picture's corner with the measurements and the fields of the point that was clicked.
void draw_readings(Document& document, std::optional<InspectedPoint>& inspected, const Viewport& viewport);

}  // namespace cloudsieve

#pragma once

#include "document/document.hpp"
#include "viewer/app/layer_editor.hpp"

namespace cloudsieve {

/// A plate in the picture's corner with the measurements, and the cluster and the fields of the clicked point.
void draw_readings(Document& document, const LayerEditor& editor);

}  // namespace cloudsieve

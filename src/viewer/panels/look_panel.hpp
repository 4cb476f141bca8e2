#pragma once

#include <optional>

#include "render/palette.hpp"
#include "viewer/app/layer_editor.hpp"

namespace cloudsieve {

/// In the window's units.
float look_panel_width();

/// The panel on the right: the colours of the editor's layer, and the look of all. With no editor it is greyed.
void draw_look_panel(Look& look, CameraRig& rig, const std::optional<LayerEditor>& editor);

/// A list of what the points can be coloured by, as wide as there is room.
void colour_choice(const LayerEditor& editor);
/// A swatch for each tint. A click on the one in use takes it off.
void tint_swatches(Tint& tint);

}  // namespace cloudsieve

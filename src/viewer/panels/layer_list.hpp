#pragma once

#include "document/document.hpp"
#include "viewer/app/layer_comparison.hpp"
#include "viewer/app/layer_editor.hpp"
#include "viewer/app/opener.hpp"
#include "viewer/app/prompt.hpp"

namespace cloudsieve {

/// A row for each layer, to show, choose, move or close it. One plain layer needs no list, and gets none.
void draw_layer_list(Document& document, Focus& focus, CameraRig& rig, Prompt& prompt, LayerFlip& flip);

/// A row for each of the files that make one layer. Closing one has the layer read again.
void draw_file_list(const LayerEditor& editor, Opener& opener);

}  // namespace cloudsieve

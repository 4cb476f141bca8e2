#pragma once

#include "viewer/app/layer_editor.hpp"

namespace cloudsieve {

class Opener;
class Playback;

/// What is read of a layer's frames: the topic, the fixed frame and the trail. A change reads the layer again.
/// `playback` is the layer's, or null where its frames are not shown one after another.
void draw_frame_choices(const LayerEditor& editor, Playback* playback, Opener& opener);

}  // namespace cloudsieve

#pragma once

#include <string_view>

namespace cloudsieve {

/// Between frames. Gives Dear ImGui the regular and the bold font, each backed by the system's fonts for the letters
/// that have been asked for. It does nothing if it has them.
void load_fonts();

/// The letters that the fonts lack show from the next frame on, if the system has them.
void ask_for_letters(std::string_view words);

}  // namespace cloudsieve

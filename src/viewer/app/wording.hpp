#pragma once

#include <string>
#include <string_view>

namespace cloudsieve {

/// A message that was written for the command line, with each flag that the window has a card or a control for
/// replaced by that one's name.
std::string in_window_words(std::string_view message);

}  // namespace cloudsieve

#pragma once

// What the other programs of a desktop would do, and xdotool cannot.

#include <filesystem>
#include <string>
#include <vector>

namespace cloudsieve {

/// Plays the source of an XDND drop, until the window has the files' names.
void drop_files(const std::string& display, unsigned long window, const std::vector<std::filesystem::path>& files);

/// As a desktop's settings do, for the programs started afterwards.
void set_dots_per_inch(const std::string& display, int dots);

}  // namespace cloudsieve

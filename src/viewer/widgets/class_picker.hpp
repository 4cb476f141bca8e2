#pragma once

// Choosing among the classes of LAS, each shown with its colour, number and name.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pipeline/classes.hpp"
#include "viewer/app/interface.hpp"

namespace cloudsieve {

/// A box that opens the standard classes, and takes any other's number. If `none` has words, it offers those too, for
/// no class. A row is reported as "choose class 7". Returns whether the user changed it.
bool class_choice(const std::string& name, std::optional<std::uint8_t>& code, float width, std::string_view none = {});

/// A box that opens a list to tick: the classes `present`, with their counts, and any that the user types. With none
/// ticked it stands for all. A row is reported as "tick class 2".
bool class_set_choice(const std::string& name, std::vector<std::uint8_t>& codes, std::span<const ClassCount> present,
                      float width);

/// A class's number and name from `start` on, level with it, and `detail` ending at `right`.
void draw_class(ImVec2 start, float right, int code, std::string_view detail, ImU32 colour);

}  // namespace cloudsieve

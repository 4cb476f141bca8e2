#pragma once

// The part of a card that chooses between dropping points and labelling them.

#include <optional>
#include <string>

#include "pipeline/labelled.hpp"

namespace cloudsieve {

/// Makes the user's edits to `step`, of which `stage` is the state before them. `counts` are absent until they arrive.
void label_controls(const std::string& name, Step& step, const Stage& stage, const std::optional<Labelled>& counts,
                    bool is_selected);

/// How many points a step labels, for its card's title. Where one side cannot be counted, the other's.
std::uint64_t labelled_points(const Labelled& counts);

}  // namespace cloudsieve

#pragma once

// What the steps that give classes share.

#include "steps/plan.hpp"

namespace cloudsieve {

/// The field that has the points' classes, or the one to make for them.
Field class_column(const Incoming& incoming);

/// Throws an Error if that field cannot hold the label's class.
void require_room_for(const Label& label, const Field& classes, const Incoming& incoming);

}  // namespace cloudsieve

#pragma once

#include "viewer/panels/step_body.hpp"

namespace cloudsieve {

/// Nothing while the step has yet to find it.
std::optional<double> number_in(const Findings& findings, std::string_view key);

/// A choice among the other layers, and of a file.
void reference_controls(StepBody& body);

/// For a step that measures against the reference: a histogram in the map's colours, whose handles are the ends of the
/// map; the statistics; and the step's parameters.
void change_controls(StepBody& body);

}  // namespace cloudsieve

#pragma once

#include "formats/survey.hpp"
#include "pipeline/runner.hpp"

namespace cloudsieve {

/// Gives the files the region that the first step confines the points to, where their indexes then save much of the
/// reading and the sinks can do without the rest. Returns the survey of what is to be read.
Survey confine(Files& files, std::span<const Step> steps, const Sinks& sinks);

}  // namespace cloudsieve

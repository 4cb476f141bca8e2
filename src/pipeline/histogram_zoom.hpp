#pragma once

#include <optional>

#include "pipeline/stage.hpp"

namespace cloudsieve {

/// The keys from a little below the middle 98% of a step's histogram to a little above, where strays squeeze that part
/// into under a third of the width. Nothing where there is no more to see.
std::optional<KeyRange> bulk_of(const Encoding& encoding, const StepResult& step);

}  // namespace cloudsieve

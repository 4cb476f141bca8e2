#pragma once

#include <functional>

namespace cloudsieve {

/// Told how much of a long job is done, from 0 to 1. It may be called from several threads at once, and stops the job
/// by throwing Cancelled. An empty one is never called.
using Progress = std::function<void(double)>;

/// The part of a job from `from` to `to`.
Progress part_of(const Progress& progress, double from, double to);

}  // namespace cloudsieve

#pragma once

#include "pipeline/runner.hpp"
#include "pipeline/saving.hpp"

namespace cloudsieve {

/// Takes the files through the steps as one cloud, and writes each one's points under its own name, with the output's
/// ending, in a folder that has the output's name without that. It stops at the first that fails.
SaveJob prepare_each_tile(const RunnerOptions& options, const Files& files, const Output& output);

}  // namespace cloudsieve

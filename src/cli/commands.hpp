#pragma once

#include "cli/options.hpp"

namespace cloudsieve {

enum ExitStatus : std::uint8_t { done = 0, failed = 1, wrong_usage = 2, picture_differs = 3 };

/// Reads the files with progress on a terminal, and prints their warnings.
Source read_input(const Options& options, const Capacity& capacity = {});

ExitStatus run_view(const Options& options);
ExitStatus run_info(const Options& options);
ExitStatus run_filter(const Options& options);
ExitStatus run_render(const Options& options);
ExitStatus run_bench(const Options& options);
ExitStatus run_doctor(const Options& options);

}  // namespace cloudsieve

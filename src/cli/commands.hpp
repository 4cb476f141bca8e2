#pragma once

#include "cli/options.hpp"
#include "pipeline/runner.hpp"

namespace cloudsieve {

enum ExitStatus : std::uint8_t { done = 0, failed = 1, wrong_usage = 2, picture_differs = 3 };

Files files_of(const SavedLayer& layer);
/// Reads the files with progress on a terminal.
Source read_input(const SavedLayer& layer, std::optional<Backend> backend, const Capacity& capacity = {});
/// Takes the files through the steps, with progress under `label` on a terminal. Returns the warnings.
std::vector<std::string> run_files(const Options& options, Sinks sinks, const std::string& label);

ExitStatus run_view(const Options& options);
ExitStatus run_info(const Options& options);
ExitStatus run_filter(const Options& options);
ExitStatus run_raster(const Options& options);
ExitStatus run_volume(const Options& options);
ExitStatus run_render(const Options& options);
ExitStatus run_bench(const Options& options);
ExitStatus run_doctor(const Options& options);

}  // namespace cloudsieve

#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <vector>

#include "cli/options.hpp"

// The groups of flags that commands share.
namespace cloudsieve {

/// The look's flags wait until it is known what they change.
struct Change {
  std::size_t layer;  ///< How many layers had ended before the flag.
  std::function<void(Session&, SavedLayer&)> make;
};
using Changes = std::vector<Change>;

inline constexpr std::string_view allow_addresses_flag = "--allow-addresses";

/// What any command may use: a back end, memory and the network.
void add_resources(CLI::App& app, Options& options);
/// Returns the option FILE.
CLI::Option* add_files(CLI::App& app, Options& options);
void add_frames(CLI::App& app, const Options& options, Changes& changes);
void add_steps(CLI::App& app, Options& options);
void add_output(CLI::App& app, Options& options);
void add_boxes(CLI::App& app, Options& options);
/// After --each.
void add_matrix_file(CLI::App& app, Options& options);
void add_raster(CLI::App& app, Options& options);
void add_volume(CLI::App& app, Options& options);
void add_layer(CLI::App& app, Options& options);
void add_look(CLI::App& app, const Options& options, Changes& changes);
void add_size(CLI::App& app, Options& options);

/// A warning for each flag that was parsed and will do nothing.
std::vector<std::string> idle_flags(const CLI::App& app, const Options& options);
/// The same for those that choose frames, once they have made their changes.
std::vector<std::string> idle_frame_flags(const Options& options);

}  // namespace cloudsieve

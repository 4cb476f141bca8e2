#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/renderer.hpp"

namespace cloudsieve {

/// How the viewer starts.
struct ViewerOptions {
  std::optional<Mode> mode;
  std::vector<Step> steps;  ///< With none, it offers an open threshold on z.
  std::string colour;
  bool by_rank = false;
  View view = View::iso;
  Look look;
  std::string output;  ///< The name that Save suggests.
  /// As the command line named them.
  std::vector<std::string> files;
  std::vector<std::string> columns;
};

/// Shows the cloud in a window until the user closes it.
void run_viewer(Source source, const ViewerOptions& options);

}  // namespace cloudsieve

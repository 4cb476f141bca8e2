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
  View view = View::iso;
  Look look;
  std::string output;  ///< The name that Save suggests.
};

/// Shows the cloud in a window until the user closes it.
void run_viewer(Source source, const ViewerOptions& options);

}  // namespace cloudsieve

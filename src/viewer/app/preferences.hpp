#pragma once

#include <string>
#include <vector>

namespace cloudsieve {

/// What the viewer remembers between runs, in $XDG_STATE_HOME/cloudsieve/viewer.json.
class Preferences {
 public:
  /// A file that cannot be read is left as it is, and nothing is remembered.
  Preferences();

  /// What was opened together, the latest first.
  std::vector<std::vector<std::string>> recent;
  float zoom = 1;  ///< Of the panels, on top of the screen's own scale.

  void remember(std::vector<std::string> paths);
  void set_zoom(float factor);

 private:
  void write() const;

  std::string file_;
};

}  // namespace cloudsieve

#pragma once

#include <atomic>
#include <future>
#include <string>
#include <vector>

#include "scene/export.hpp"
#include "viewer/workspace.hpp"

namespace cloudsieve {

/// Asks for a file's name, and writes the recipe there, or on another thread the kept points.
class SaveDialog {
 public:
  explicit SaveDialog(std::string suggestion) : paths_{std::move(suggestion), "recipe.json"} {}
  ~SaveDialog() { cancelled_ = true; }
  SaveDialog(const SaveDialog&) = delete;
  SaveDialog& operator=(const SaveDialog&) = delete;

  /// Opens if the workspace asks for that.
  void draw(Workspace& workspace);
  [[nodiscard]] bool is_writing() const { return job_.valid(); }

 private:
  void ask(Workspace& workspace);
  void watch(Workspace& workspace);

  [[nodiscard]] std::string& path() { return paths_[static_cast<std::size_t>(saved_)]; }

  std::array<std::string, 2> paths_;  ///< For each kind of Saved.
  Saved saved_ = Saved::points;
  SnapshotOptions snapshot_;
  std::string problem_;
  std::atomic<double> progress_ = 0;
  std::atomic<bool> cancelled_ = false;
  std::future<std::vector<std::string>> job_;  ///< Last, so that it is waited for while the rest is alive.
};

}  // namespace cloudsieve

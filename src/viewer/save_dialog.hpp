#pragma once

#include <atomic>
#include <future>
#include <string>
#include <vector>

#include "viewer/workspace.hpp"

namespace cloudsieve {

/// Asks for a file's name, and writes the kept points there on another thread.
class SaveDialog {
 public:
  explicit SaveDialog(std::string suggestion) : path_(std::move(suggestion)) {}
  ~SaveDialog() { cancelled_ = true; }
  SaveDialog(const SaveDialog&) = delete;
  SaveDialog& operator=(const SaveDialog&) = delete;

  /// Opens if the workspace asks for that.
  void draw(Workspace& workspace);
  [[nodiscard]] bool is_writing() const { return job_.valid(); }

 private:
  void ask(Workspace& workspace);
  void watch(Workspace& workspace);

  std::string path_;
  std::string problem_;
  std::atomic<double> progress_ = 0;
  std::atomic<bool> cancelled_ = false;
  std::future<std::vector<std::string>> job_;  ///< Last, so that it is waited for while the rest is alive.
};

}  // namespace cloudsieve

#pragma once

#include "viewer/file_browser.hpp"
#include "viewer/save_dialog.hpp"
#include "viewer/workspace.hpp"

namespace cloudsieve {

/// Shows the one dialog that the workspace asks for, over everything else.
class Dialogs {
 public:
  void draw(Workspace& workspace);

 private:
  void start(Workspace& workspace);
  void open_dialog(Workspace& workspace, float list_height);

  Dialog shown_ = Dialog::none;
  std::optional<FileBrowser> browser_;
  std::optional<SaveDialog> save_;
  std::string problem_;
};

}  // namespace cloudsieve

#pragma once

#include "viewer/app/workspace.hpp"
#include "viewer/dialogs/file_browser.hpp"
#include "viewer/dialogs/save_dialog.hpp"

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

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/job.hpp"
#include "pipeline/saving.hpp"
#include "viewer/app/workspace.hpp"
#include "viewer/dialogs/field_picker.hpp"
#include "viewer/dialogs/file_browser.hpp"
#include "viewer/dialogs/frame_scope.hpp"
#include "viewer/dialogs/raster_form.hpp"

namespace cloudsieve {

/// Beside the layer's first file, and named after it. Points keep its format where that is one that is written.
std::filesystem::path suggested_path(const Layer& layer, Dialog kind, bool all_frames = false);

/// Asks for a file's name, and writes there the session, a picture, or the current layer's recipe, kept points,
/// boxes, raster or volumes.
class SaveDialog {
 public:
  SaveDialog(const Workspace& workspace, Dialog kind, const std::vector<std::filesystem::path>& places);

  void draw(Workspace& workspace, float list_height);

 private:
  [[nodiscard]] std::filesystem::path path() const;
  [[nodiscard]] bool stores_floats() const;
  [[nodiscard]] StepsForAll steps_for_all(const Layer& layer) const;
  void draw_raster(Workspace& workspace, float height);
  [[nodiscard]] SaveJob prepare_cells(const Workspace& workspace, bool replaces) const;
  [[nodiscard]] SaveJob prepare_rows(const Workspace& workspace, bool replaces) const;
  bool draw_name();
  void draw_frames(const Layer& layer);
  void draw_options(Workspace& workspace);
  void draw_subset_switch(const Layer& layer);
  bool draw_buttons(Workspace& workspace, bool exists);
  void write(Workspace& workspace, bool replaces);
  void watch(Workspace& workspace);
  void finish(Workspace& workspace, const std::string& what, const std::vector<std::string>& warnings);

  Dialog kind_;
  FileBrowser browser_;
  FrameScope frames_;
  std::string name_;
  bool is_new_ = true;
  FieldPicker fields_;
  std::optional<RasterForm> raster_;
  bool as_float32_ = false;
  bool shown_only_ = false;
  std::array<double, 2> picture_size_;
  std::string problem_;
  std::optional<Job<SaveResult>> job_;
};

}  // namespace cloudsieve

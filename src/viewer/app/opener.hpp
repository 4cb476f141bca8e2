#pragma once

#include <optional>

#include "document/document.hpp"
#include "viewer/app/camera_rig.hpp"
#include "viewer/app/loading.hpp"

namespace cloudsieve {

/// Reads layers into the document, one after another. The document stays as it is until all have been read.
class Opener {
 public:
  Opener(Loader& loader, Document& document, CameraRig& rig) : loader_(loader), document_(document), rig_(rig) {}

  /// In place of the whole document.
  void open(Session session);
  void add(SavedLayer layer);
  /// In place of the layer with this id. With `refits`, the camera then takes in all the layers.
  void replace(std::size_t id, SavedLayer layer, bool refits = false);
  void cancel();

  /// Whether update() has anything to do.
  [[nodiscard]] bool has_news() { return opening_ && opening_->job->has_news(); }
  /// Returns the new layers once they are in the document, and otherwise none. An error ends the opening.
  Layers update(const Progress& progress = {});

  /// After that error: the layer that it was about, and all of the opening again with other names for its columns.
  [[nodiscard]] const SavedLayer& failed_layer() const { return failed_.session.layers.at(failed_place_); }
  void retry(std::vector<std::string> columns);

  [[nodiscard]] bool is_busy() const { return opening_.has_value(); }
  /// While it is busy: the layer that is being read, and how far that is.
  [[nodiscard]] const SavedLayer& reading() const { return opening_->session.layers[opening_->read.size()]; }
  [[nodiscard]] std::string title() const;
  [[nodiscard]] double progress() const { return opening_->job->progress(); }
  /// The first few points of a document that is on its way, or null.
  [[nodiscard]] LayerPtr preview() const { return opening_ ? opening_->preview : nullptr; }

 private:
  struct Opening {
    Session session;
    std::optional<std::size_t> id;  ///< Of the one layer, unless these are a whole document.
    bool refits = false;
    Layers read;
    std::unique_ptr<LoadJob> job;
    LayerPtr preview;
    Camera camera_before;  ///< Of the preview.
    Camera first_camera;   ///< On the preview.
  };

  void start(Opening opening);
  void read_next(Opening& opening);
  void show_preview(std::shared_ptr<Pipeline> pipeline, const Progress& progress);
  void finish();

  Loader& loader_;
  Document& document_;
  CameraRig& rig_;
  std::optional<Opening> opening_;
  Opening failed_;
  std::size_t failed_place_ = 0;
};

}  // namespace cloudsieve

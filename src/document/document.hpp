#pragma once

#include <vector>

#include "document/history.hpp"
#include "document/session.hpp"

namespace cloudsieve {

/// What a user has open. Its parts are edited directly, and the history finds out what has changed.
class Document {
 public:
  Document() = default;
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;
  ~Document() = default;

  Layers layers;
  History history{layers};
  Camera camera;
  Look look;
  std::vector<Measurement> measurements;  ///< Those on a closed layer too, which undo may bring back.
  std::optional<Profile> profile;

  /// Starts afresh, with the session's look, measurements and profile. `opened` are its layers.
  void reset(Layers opened, const Session& session);
  /// One that no layer has had since then.
  std::size_t new_layer_id() { return next_id_++; }
  /// In the place of the layer with the same id, or else last.
  void put(LayerPtr layer);
  void close(std::size_t id);
  /// Takes the measurements to where their layers have moved.
  void move_measurements();

  [[nodiscard]] Session session() const;
  /// What that session would not bring back as it is now.
  [[nodiscard]] std::vector<std::string> session_warnings() const;
  /// Whether steps, matrices, measurements or volumes differ from those that were opened or saved.
  [[nodiscard]] bool has_unsaved_work() const;
  void mark_saved();

 private:
  std::size_t next_id_ = 0;
  std::vector<Measurement> saved_measurements_;
  std::vector<MarkedVolume> saved_volumes_;
};

}  // namespace cloudsieve

#pragma once

#include <optional>
#include <vector>

#include "scene/scene.hpp"

namespace cloudsieve {

/// Undo and redo for a scene: of edits to its steps, and of Apply.
class History {
 public:
  explicit History(Scene& scene) : scene_(&scene), recorded_(scene.steps()) {}

  /// Goes on with another scene that has the same steps. Nothing may have been applied.
  void follow(Scene& scene) { scene_ = &scene; }

  /// Makes all edits since the last call one step back. Call it between drags, not during one.
  void record();
  void apply();

  [[nodiscard]] bool can_undo() const { return !past_.empty() || scene_->steps() != recorded_; }
  [[nodiscard]] bool can_redo() const { return !future_.empty(); }
  void undo();
  void redo();

 private:
  /// The steps to go to, or nothing for an Apply.
  using Edit = std::optional<std::vector<Step>>;
  void travel(std::vector<Edit>& from, std::vector<Edit>& to, void (Scene::*across_apply)());

  Scene* scene_;
  std::vector<Step> recorded_;
  std::vector<Edit> past_;
  std::vector<Edit> future_;
};

}  // namespace cloudsieve

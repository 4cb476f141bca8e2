#include "scene/history.hpp"

namespace cloudsieve {

void History::record() {
  if (scene_->steps() == recorded_) return;
  past_.emplace_back(std::exchange(recorded_, scene_->steps()));
  future_.clear();
}

void History::apply() {
  record();
  scene_->apply();
  recorded_ = scene_->steps();
  past_.emplace_back();
  future_.clear();
}

void History::undo() { travel(past_, future_, &Scene::undo); }

void History::redo() { travel(future_, past_, &Scene::apply); }

void History::travel(std::vector<Edit>& from, std::vector<Edit>& to, void (Scene::*across_apply)()) {
  record();
  if (from.empty()) return;
  from.back() ? scene_->set_steps(*from.back()) : (scene_->*across_apply)();
  to.push_back(from.back() ? Edit(recorded_) : std::nullopt);
  from.pop_back();
  recorded_ = scene_->steps();
}

}  // namespace cloudsieve

#include "pipeline/history.hpp"

namespace cloudsieve {

void History::record() {
  if (pipeline_->steps() == recorded_) return;
  past_.emplace_back(std::exchange(recorded_, pipeline_->steps()));
  future_.clear();
}

void History::apply() {
  record();
  pipeline_->apply();
  recorded_ = pipeline_->steps();
  past_.emplace_back();
  future_.clear();
}

void History::undo() { travel(past_, future_, &Pipeline::undo); }

void History::redo() { travel(future_, past_, &Pipeline::apply); }

void History::travel(std::vector<Edit>& from, std::vector<Edit>& to, void (Pipeline::*across_apply)()) {
  record();
  if (from.empty()) return;
  from.back() ? pipeline_->set_steps(*from.back()) : (pipeline_->*across_apply)();
  to.push_back(from.back() ? Edit(recorded_) : std::nullopt);
  from.pop_back();
  recorded_ = pipeline_->steps();
}

}  // namespace cloudsieve

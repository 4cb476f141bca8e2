#pragma once

#include <optional>
#include <vector>

#include "pipeline/pipeline.hpp"

namespace cloudsieve {

/// Undo and redo for a pipeline: of edits to its steps, and of Apply.
class History {
 public:
  explicit History(Pipeline& pipeline) : pipeline_(&pipeline), recorded_(pipeline.steps()) {}

  /// Goes on with another pipeline that has the same steps. Nothing may have been applied.
  void follow(Pipeline& pipeline) { pipeline_ = &pipeline; }

  /// Makes all edits since the last call one step back. Call it between drags, not during one.
  void record();
  void apply();

  [[nodiscard]] bool can_undo() const { return !past_.empty() || pipeline_->steps() != recorded_; }
  [[nodiscard]] bool can_redo() const { return !future_.empty(); }
  void undo();
  void redo();

 private:
  /// The steps to go to, or nothing for an Apply.
  using Edit = std::optional<std::vector<Step>>;
  void travel(std::vector<Edit>& from, std::vector<Edit>& to, void (Pipeline::*across_apply)());

  Pipeline* pipeline_;
  std::vector<Step> recorded_;
  std::vector<Edit> past_;
  std::vector<Edit> future_;
};

}  // namespace cloudsieve

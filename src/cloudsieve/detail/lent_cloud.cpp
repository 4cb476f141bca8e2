#include "cloudsieve/detail/lent_cloud.hpp"

#include <atomic>

#include "cloudsieve/detail/state.hpp"
#include "core/interruption.hpp"
#include "steps/against.hpp"

namespace cloudsieve::v1::detail {

std::shared_ptr<LentCloud> LentCloud::copy_of(const Cloud& cloud) {
  // No two have the same text, so steps that are equal mean the same points.
  static std::atomic<std::size_t> count = 0;
  State& state = *Access::state_of(cloud);
  return state.with_pipeline([&](Pipeline& pipeline) {
    pipeline.finish(interruption());
    auto lent = std::make_shared<LentCloud>(cloud_text(++count), pipeline.cloud().header().name, state.placement().gpu);
    lent->take(pipeline);
    return lent;
  });
}

void make_known(std::span<const Step> steps, References& references, std::optional<int> gpu) {
  for (const Step& step : steps) {
    if (!step.lent) continue;
    if (const int theirs = step.lent->gpu(); theirs >= 0) {
      const int own = gpu ? *gpu : current_gpu();
      if (own >= 0 && own != theirs) refuse("the cloud is on GPU {}, but its reference is on GPU {}", own, theirs);
    }
    references.alias(step.lent->text(), step.lent);
  }
}

std::vector<Step> steps_of(Pipeline& pipeline) {
  std::vector<Step> steps = spelled(pipeline.all_steps());
  for (Step& step : steps) {
    if (is_lent(step.argument))
      step.lent = std::dynamic_pointer_cast<LentCloud>(pipeline.cloud().references()->find(step.argument));
  }
  return steps;
}

}  // namespace cloudsieve::v1::detail

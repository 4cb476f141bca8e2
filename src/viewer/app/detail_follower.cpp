#include "viewer/app/detail_follower.hpp"

#include "core/rigid.hpp"
#include "document/sight.hpp"

namespace cloudsieve {
namespace {

constexpr std::chrono::milliseconds resting_time(100);

std::shared_ptr<Atlas> atlas_of(const Layer& layer) {
  const Subset* subset = subset_of(layer.pipeline->cloud().header());
  return subset != nullptr ? subset->atlas : nullptr;
}

}  // namespace

void DetailFollower::update(const Layers& layers, const Camera& camera, Size size, bool is_at_work) {
  std::vector<std::shared_ptr<Atlas>> followed;
  for (const LayerPtr& layer : layers) {
    const std::shared_ptr<Atlas> atlas = atlas_of(*layer);
    if (!atlas) continue;
    // What has been applied could not be undone on other points.
    if (layer->pipeline->can_undo()) layer->detail = Detail::fixed;
    if (layer->pipeline->can_undo() || !layer->visible) continue;
    followed.push_back(atlas);
    const Matrix& moved = layer->pipeline->moved();
    Viewpoint view{camera, size, layer->matrix * transform_of(moved)};
    view.camera.clearance = 0;
    follow(*layer, following_[atlas], is_known(moved) ? view : Viewpoint{}, is_at_work);
  }
  for (auto entry = following_.begin(); entry != following_.end();) {
    auto& job = entry->second.job;
    const bool has_gone = std::ranges::count(followed, entry->first) == 0;
    if (has_gone && job) job->cancel();
    entry->second.is_stale |= has_gone;
    entry = has_gone && (!job || job->is_done()) ? following_.erase(entry) : std::next(entry);
  }
}

void DetailFollower::follow(Layer& layer, Following& following, const Viewpoint& view, bool is_at_work) {
  if (view != following.wanted) {
    following.wanted = view;
    following.since = Clock::now();
    following.is_settled = false;
    following.is_stale = true;
    following.staged.reset();
    if (following.job) following.job->cancel();
  }
  if (following.is_settled) return;
  layer.detail = Detail::filling;
  if (is_at_work || (following.job && !following.job->is_done())) return;
  try {
    if (auto job = std::exchange(following.job, std::nullopt); job && !following.is_stale) {
      Read read = job->take();
      following.staged = loader_.pipeline_to_edit(std::move(read.points));
      following.is_settled = !following.staged;
      if (following.is_settled) layer.detail = read.is_full ? Detail::full : Detail::thinned;
    }
    if (following.staged) {
      if (!catch_up(*following.staged, *layer.pipeline)) return;
      colour_alike(*following.staged, *layer.pipeline);
      layer.pipeline = std::exchange(following.staged, nullptr);
    }
    if (!following.is_settled && Clock::now() > following.since + resting_time) start(layer, following);
  } catch (...) {
    following.staged.reset();
    following.is_settled = true;
    layer.detail = Detail::thinned;
    throw;
  }
}

void DetailFollower::start(const Layer& layer, Following& following) {
  const Viewpoint& view = following.wanted;
  // Points that no matrix has moved could be anywhere.
  const Eye eye =
      view == Viewpoint{} ? [](const Bounds&) { return Sight{}; } : eye_of(view.camera, view.size, view.placing);
  following.is_stale = false;
  following.job.emplace([eye, shown = *subset_of(layer.pipeline->cloud().header()),
                         backend = loader_.engine()->device->backend()](const Progress& progress) {
    Atlas::Refined refined = shown.atlas->refine(eye, shown, progress);
    return Read{refined.table ? Loader::prepare(std::move(*refined.table), backend, progress) : Loader::Loaded{},
                refined.is_full};
  });
}

bool DetailFollower::is_busy() const {
  return std::ranges::any_of(following_, [](const auto& entry) { return !entry.second.is_settled; });
}

}  // namespace cloudsieve

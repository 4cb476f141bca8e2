#include "document/convergence.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "core/rigid.hpp"
#include "document/placing.hpp"

namespace cloudsieve {
namespace {

/// In this time, all but 1/e of the way is gone.
constexpr double lag_seconds = 0.12;
/// After so many of those, what is left is a jump that nobody sees.
constexpr double lags_to_arrive = 6;

/// A share of the way from one pose to another, on which `middle` keeps to a line.
glm::dmat4 between(const glm::dmat4& from, const glm::dmat4& to, double share, const Position& middle) {
  const glm::dmat4 way = to * glm::inverse(from);
  const glm::dquat turn = glm::slerp(glm::dquat(1, 0, 0, 0), glm::quat_cast(way), share);
  const glm::dvec3 end = glm::mix(vector_of(middle), vector_of(moved_by(matrix_rows(way), middle)), share);
  return transform_of(rigid_motion({turn.w, turn.x, turn.y, turn.z}, middle, position_of(end))) * from;
}

/// What the step has found, if it is done and the last to move the points.
std::optional<Matrix> final_pose(const Stack& stack, std::size_t step) {
  if (step >= stack.done() || stack.stages()[step].output().moved != stack.schema().moved) return std::nullopt;
  return stack.stages()[step].findings().moves;
}

}  // namespace

std::optional<Convergence::Glide> Convergence::follow(Layer& layer, double seconds) const {
  // The points jump to the fit here, so it must not be left to the renderer.
  layer.pipeline->evaluate();
  const Stack& stack = layer.pipeline->stack();
  const bool is_under_way = stack.done() < stack.stages().size() && is_fit(stack.stages()[stack.done()].plan());
  const auto known = glides_.find(layer.id);
  if (is_under_way && (known == glides_.end() || known->second.step != stack.done() || !stack.pose_so_far()))
    return Glide{stack.done()};
  if (known == glides_.end()) return std::nullopt;

  Glide glide = known->second;
  const auto pose = is_under_way ? stack.pose_so_far() : final_pose(stack, glide.step);
  if (!pose) return std::nullopt;
  const glm::dmat4 goal = transform_of(*pose);
  if (std::exchange(glide.goal, goal) != goal) glide.arrival = seconds + lags_to_arrive * lag_seconds;
  if (seconds >= glide.arrival && !is_under_way) return std::nullopt;
  const double share = 1 - std::exp((seconds_ - seconds) / lag_seconds);
  glide.shown = seconds >= glide.arrival ? goal : between(glide.shown, goal, share, position_of(middle_of(layer)));
  layer.fitting = is_under_way ? glide.shown : glide.shown * glm::inverse(goal);
  return glide;
}

void Convergence::update(std::span<const LayerPtr> layers, double seconds) {
  std::map<std::size_t, Glide> glides;
  for (const LayerPtr& layer : layers) {
    layer->fitting = glm::dmat4(1);
    if (!layer->visible || !has_fit(*layer)) continue;
    if (const auto glide = follow(*layer, seconds)) glides.emplace(layer->id, *glide);
  }
  glides_ = std::move(glides);
  seconds_ = seconds;
}

bool Convergence::is_moving() const {
  return std::ranges::any_of(glides_, [&](const auto& entry) { return seconds_ < entry.second.arrival; });
}

}  // namespace cloudsieve

#pragma once

// A Scene, in the engine's terms.

#include "cloudsieve/detail/state.hpp"
#include "cloudsieve/scene.hpp"
#include "document/session.hpp"
#include "document/sketch.hpp"

namespace cloudsieve::v1::detail {

using States = std::vector<std::shared_ptr<State>>;

/// One for each layer. Throws if they cannot be drawn together.
States states_of(const Scene& scene);
/// The one whose context the others join: the first on a GPU, if any is.
State& host_among(const States& states);
/// Runs `action` as a call of each cloud, with the host's placement current.
void with_all(const States& states, const std::function<void()>& action);

/// `look` on top of `start`, with layers that have only names and colours. Throws if it is malformed.
Session session_for(const Scene& scene, const Look& look, const engine::Look& start);
/// These throw for a number that is not finite.
Sketch sketch_of(const Scene::Overlay& overlay);
engine::Camera engine_camera(const Scene::Camera& camera, Up up);

}  // namespace cloudsieve::v1::detail

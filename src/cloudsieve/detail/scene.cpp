#include "cloudsieve/detail/scene.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "cloudsieve/detail/look.hpp"
#include "core/text.hpp"

namespace cloudsieve::v1::detail {
namespace {

int gpu_of(const std::shared_ptr<State>& state) {
  return state->peek([](const Placement& placement) { return placement.gpu; });
}

glm::dvec3 finite(const std::array<double, 3>& point, std::string_view owner) {
  if (!std::ranges::all_of(point, [](double value) { return std::isfinite(value); }))
    refuse("{} has a number that is not finite", owner);
  return vector_of(point);
}

Sketch::Colour opaque(Scene::Color color) { return {color[0], color[1], color[2], 255}; }

void add_box(Sketch& sketch, const Scene::Box& box) {
  const glm::dvec3 centre = finite(box.centre, "a box");
  const glm::dvec3 size = finite(box.size, "a box");
  const double turn = glm::radians(finite({box.degrees}, "a box").x);
  const std::array sides{size.x * glm::dvec3(std::cos(turn), std::sin(turn), 0),
                         size.y * glm::dvec3(-std::sin(turn), std::cos(turn), 0), glm::dvec3(0, 0, size.z)};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (const double across : {-0.5, 0.5}) {
      for (const double up : {-0.5, 0.5}) {
        const glm::dvec3 middle = centre + across * sides[(axis + 1) % 3] + up * sides[(axis + 2) % 3];
        sketch.lines.push_back({middle - 0.5 * sides[axis], middle + 0.5 * sides[axis], opaque(box.color)});
      }
    }
  }
  if (!box.label.empty()) sketch.captions.push_back({centre + 0.5 * sides[2], printable(box.label), opaque(box.color)});
}

void call_each(std::span<const std::shared_ptr<State>> states, const std::function<void()>& action) {
  states.empty() ? action() : states[0]->call([&] { call_each(states.subspan(1), action); });
}

}  // namespace

States states_of(const Scene& scene) {
  if (scene.layers.empty() || scene.layers.size() > max_layers)
    refuse("a scene has from 1 to {} clouds, not {}", max_layers, scene.layers.size());
  States states;
  for (const Scene::Layer& layer : scene.layers) {
    const std::shared_ptr<State>& state = Access::state_of(layer.cloud);
    if (std::ranges::count(states, state) > 0) refuse("a cloud stands twice in the scene");
    states.push_back(state);
  }
  const int gpu = gpu_of(std::ranges::max(states, {}, gpu_of));
  for (const auto& state : states) {
    if (gpu_of(state) >= 0 && gpu_of(state) != gpu) refuse("the clouds are on GPUs {} and {}", gpu_of(state), gpu);
  }
  return states;
}

State& host_among(const States& states) { return **std::ranges::max_element(states, {}, gpu_of); }

void with_all(const States& states, const std::function<void()>& action) {
  State& host = host_among(states);
  call_each(states, [&] {
    const Placement::Scope current(host.placement());
    action();
  });
}

Session session_for(const Scene& scene, const Look& look, const engine::Look& start) {
  Session session = session_for(look, start);
  const Colours shared = session.layers[0].colours;
  session.layers.clear();
  for (const Scene::Layer& layer : scene.layers) {
    Colours colours = with_settings(shared, layer.settings);
    if (!layer.color.empty()) colours.field = layer.color;
    session.layers.push_back({.colours = colours, .name = printable(layer.name)});
  }
  if (scene.camera) {
    session.camera = engine_camera(*scene.camera, session.up);
    session.camera->perspective = session.perspective.value_or(scene.camera->perspective);
  }
  return session;
}

Sketch sketch_of(const Scene::Overlay& overlay) {
  Sketch sketch;
  for (const Scene::Box& box : overlay.boxes) add_box(sketch, box);
  for (const Scene::Line& line : overlay.lines) {
    for (std::size_t i = 1; i < line.points.size(); ++i) {
      sketch.lines.push_back(
          {finite(line.points[i - 1], "a line"), finite(line.points[i], "a line"), opaque(line.color)});
    }
  }
  return sketch;
}

engine::Camera engine_camera(const Scene::Camera& camera, Up up) {
  const glm::dvec3 target = finite(camera.target, "the camera");
  const glm::dvec3 sight = target - finite(camera.eye, "the camera");
  if (!std::isnormal(glm::length(sight))) refuse("the camera's eye must be apart from its target");
  engine::Camera aimed{.target = target, .distance = glm::length(sight), .up_axis = up};
  aimed.aim(glm::normalize(sight));
  aimed.perspective = camera.perspective;
  return aimed;
}

}  // namespace cloudsieve::v1::detail

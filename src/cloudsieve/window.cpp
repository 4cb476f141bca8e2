#include "cloudsieve/window.hpp"

#include <unistd.h>

#include <algorithm>

#include "cloudsieve/detail/scene.hpp"
#include "viewer/app/toolkits.hpp"
#include "viewer/app/viewer.hpp"

namespace cloudsieve::v1 {

using namespace detail;

namespace {

/// The viewer's input and fonts have one state for the whole process.
std::weak_ptr<Viewer> open_viewer;
Toolkits viewer_toolkits;

void close_viewer(Viewer* viewer) {
  const ToolkitScope scope(viewer_toolkits);
  delete viewer;
}

void require_main_thread() {
  if (gettid() != getpid()) refuse("a window belongs to the main thread");
}

std::unique_ptr<Placement> window_placement(const ViewerOptions& options, int gpu) {
  const GpuScope scope(gpu);
  const gl::BindingScope none({});
  const ToolkitScope no_toolkits({});
  auto placement = std::make_unique<Placement>();
  const std::shared_ptr<Viewer> viewer(new Viewer(options), close_viewer);
  viewer_toolkits = Toolkits::current();
  open_viewer = viewer;
  placement->context = viewer;
  placement->settle(viewer->engine());
  return placement;
}

}  // namespace

/// Takes the clouds out of the window again. The window is their placement, and closes as the last one leaves it.
struct Window::Parts {
  explicit Parts(States shown) : states(std::move(shown)), drawn_stamps(states.size()) {}
  ~Parts() {
    for (const auto& state : states) {
      if (!state->is_shown.exchange(false)) continue;
      try {
        state->call([&] { state->move_to(Placement::plain(state->backend(), state->placement().gpu)); });
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): then the window lasts as long as the cloud.
      }
    }
  }
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;

  [[nodiscard]] bool has_points() const {
    return std::ranges::any_of(
        states, [](const auto& state) { return state->placement().pipeline->footprint().bounds.has_value(); });
  }

  States states;
  std::vector<std::uint64_t> drawn_stamps;
  Viewer* viewer = nullptr;
  bool is_framed = false;
};

Window::Window(Cloud& cloud, const Look& look) : Window(Scene{{{cloud}}}, look) {}

Window::Window(const Scene& scene, const Look& look) {
  require_main_thread();
  if (!open_viewer.expired()) refuse("there can be one window at a time");
  const Session session = session_for(scene, look, viewer_look);
  Sketch sketch = sketch_of(scene.overlay);
  parts_ = std::make_unique<Parts>(states_of(scene));
  const States& states = parts_->states;
  for (std::size_t i = 0; i < states.size(); ++i) {
    states[i]->with_pipeline([&](Pipeline& pipeline) {
      choose_colouring(pipeline.cloud(), pipeline.stack().final_schema(), session.layers[i].colours.field, false);
    });
  }
  State& host = host_among(states);
  host.call([&] {
    host.move_to(window_placement({host.backend(), session}, host.placement().gpu));
    parts_->viewer = static_cast<Viewer*>(host.placement().context.get());
    host.is_shown = true;
  });
  with_all(states, [&] {
    const ToolkitScope scope(viewer_toolkits);
    std::vector<std::shared_ptr<Pipeline>> pipelines;
    for (const auto& state : states) {
      if (!state->is_shown) state->move_to(Placement::beside(host.placement(), state->placement().gpu));
      state->is_shown = true;
      pipelines.emplace_back(state->placement().pipeline)->stack().work_in_background();
    }
    parts_->viewer->show(pipelines);
    parts_->viewer->sketch() = std::move(sketch);
    if (look.frame && !scene.camera) parts_->viewer->frame({look.frame->min, look.frame->max});
    parts_->is_framed = look.frame || scene.camera || parts_->has_points();
    for (const auto& pipeline : pipelines) {
      if (pipeline->cloud().is_writable()) pipeline->cloud().footprint_tracker().work_in_background();
    }
  });
}

Window::~Window() = default;

bool Window::draw() {
  bool is_open = true;
  with_all(parts_->states, [&] {
    const ToolkitScope scope(viewer_toolkits);
    for (std::size_t i = 0; i < parts_->states.size(); ++i) {
      Pipeline& pipeline = *parts_->states[i]->placement().pipeline;
      // In the background, a neighbour step would never end while the points keep changing.
      const std::uint64_t stamp = pipeline.cloud().schema().position[0]->stamp();
      const auto is_long = [](const Stage& stage) { return stage.plan().search != nullptr; };
      if (std::exchange(parts_->drawn_stamps[i], stamp) != stamp && pipeline.cloud().is_writable() &&
          std::ranges::any_of(pipeline.stack().stages(), is_long)) {
        pipeline.finish();
      }
    }
    if (!parts_->is_framed && parts_->has_points()) {
      parts_->viewer->frame_kept();
      parts_->is_framed = true;
    }
    is_open = parts_->viewer->draw_frame();
  });
  return is_open;
}

void Window::wait(double seconds) {
  if (!(seconds > 0)) return;
  with_all(parts_->states, [&] {
    const ToolkitScope scope(viewer_toolkits);
    parts_->viewer->wait(seconds);
  });
}

void Window::set_overlay(const Scene::Overlay& overlay) {
  require_main_thread();
  parts_->viewer->sketch() = sketch_of(overlay);
}

void Window::set_camera(const Scene::Camera& camera) {
  require_main_thread();
  parts_->viewer->set_camera(engine_camera(camera, parts_->viewer->camera().up_axis));
  parts_->is_framed = true;
}

Scene::Camera Window::camera() const {
  require_main_thread();
  const Camera& camera = parts_->viewer->camera();
  const glm::dvec3 eye = camera.target - camera.distance * camera.forward();
  return {{eye.x, eye.y, eye.z}, {camera.target.x, camera.target.y, camera.target.z}, camera.perspective};
}

void show(Cloud& cloud, const Look& look) { show_scene({{{cloud}}}, look); }

void show_scene(const Scene& scene, const Look& look) {
  Window window(scene, look);
  while (window.draw()) window.wait(60);
}

}  // namespace cloudsieve::v1

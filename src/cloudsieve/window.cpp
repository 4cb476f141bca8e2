#include "cloudsieve/window.hpp"

#include <unistd.h>

#include <algorithm>

#include "cloudsieve/detail/look.hpp"
#include "cloudsieve/detail/state.hpp"
#include "viewer/app/viewer.hpp"

namespace cloudsieve::v1 {

using namespace detail;

namespace {

/// GLFW and Dear ImGui each have one state for the whole process.
std::weak_ptr<Viewer> open_viewer;

void require_main_thread() {
  if (gettid() != getpid()) refuse("a window belongs to the main thread");
}

std::unique_ptr<Placement> window_placement(const ViewerOptions& options, int gpu) {
  const GpuScope scope(gpu);
  const gl::BindingScope none({});
  auto placement = std::make_unique<Placement>();
  const auto viewer = std::make_shared<Viewer>(options);
  open_viewer = viewer;
  placement->context = viewer;
  placement->settle(viewer->engine());
  return placement;
}

}  // namespace

/// Takes the cloud out of the window again. The window is the cloud's placement, and closes as the cloud leaves it.
struct Window::Parts {
  explicit Parts(std::shared_ptr<State> shown) : state(std::move(shown)) {}
  ~Parts() {
    if (viewer == nullptr) return;
    state->is_shown = false;
    try {
      state->call([&] { state->move_to(Placement::plain(state->backend(), state->placement().gpu)); });
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): then the window lasts as long as the cloud.
    }
  }
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;

  std::shared_ptr<State> state;
  Viewer* viewer = nullptr;
  std::uint64_t drawn_stamp = 0;
};

Window::Window(Cloud& cloud, const Look& look) : parts_(std::make_unique<Parts>(Access::state_of(cloud))) {
  require_main_thread();
  if (!open_viewer.expired()) refuse("there can be one window at a time");
  const Session session = session_for(look, viewer_look);
  State& state = *parts_->state;
  state.call([&] {
    Pipeline& pipeline = *state.placement().pipeline;
    choose_colouring(pipeline.cloud(), pipeline.stack().final_schema(), session.layers[0].colours.field, false);
    state.move_to(window_placement({state.backend(), session}, state.placement().gpu));
    parts_->viewer = static_cast<Viewer*>(state.placement().context.get());
    state.is_shown = true;
  });
  state.with_pipeline([&](Pipeline& pipeline) {
    pipeline.stack().work_in_background();
    parts_->viewer->show(state.placement().pipeline);
    if (look.frame) parts_->viewer->frame({look.frame->min, look.frame->max});
    if (pipeline.cloud().is_writable()) pipeline.cloud().footprint_tracker().work_in_background();
  });
}

Window::~Window() = default;

bool Window::draw() {
  return parts_->state->with_pipeline([&](Pipeline& pipeline) {
    // In the background, a neighbour step would never end while the points keep changing.
    const std::uint64_t stamp = pipeline.cloud().schema().position[0]->stamp();
    const auto is_long = [](const Stage& stage) { return stage.plan().search != nullptr; };
    if (std::exchange(parts_->drawn_stamp, stamp) != stamp && pipeline.cloud().is_writable() &&
        std::ranges::any_of(pipeline.stack().stages(), is_long)) {
      pipeline.finish();
    }
    return parts_->viewer->draw_frame();
  });
}

void Window::wait(double seconds) {
  if (!(seconds > 0)) return;
  parts_->state->with_pipeline([&](Pipeline& /*pipeline*/) { parts_->viewer->wait(seconds); });
}

void show(Cloud& cloud, const Look& look) {
  Window window(cloud, look);
  while (window.draw()) window.wait(60);
}

}  // namespace cloudsieve::v1

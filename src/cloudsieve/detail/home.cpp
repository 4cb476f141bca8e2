#include "cloudsieve/detail/home.hpp"

#include "gl/headless_context.hpp"

namespace cloudsieve::v1::detail {

std::unique_ptr<Home> Home::plain(std::optional<Mode> mode, int gpu) {
  const GpuScope scope(gpu);
  auto home = std::make_unique<Home>();
  home->settle(std::make_shared<Engine>(mode, Graphics::none));
  return home;
}

std::unique_ptr<Home> Home::headless(std::optional<Mode> mode, int gpu) {
  const GpuScope scope(gpu);
  const gl::BindingScope none({});
  auto home = std::make_unique<Home>();
  home->context = std::make_shared<gl::HeadlessContext>();
  home->binding = gl::Binding::current();
  if (gpu >= 0 && mode != Mode::cuda_copy) {
    // Interop selects the context's GPU, and the cloud must stay on its own.
    const bool shares = !obstacle_to(Mode::cuda, Graphics::opengl);
    if (current_gpu() != gpu || (!shares && !mode)) mode = Mode::cuda_copy;
  }
  const GpuScope own(gpu);
  home->settle(std::make_shared<Engine>(mode, Graphics::opengl));
  return home;
}

void Home::settle(std::shared_ptr<Engine> opened) {
  engine = std::move(opened);
  if (engine->device->is_gpu()) gpu = current_gpu();
  if (context) binding = gl::Binding::current();
}

Home::~Home() {
  std::optional<Visit> visit;
  try {
    visit.emplace(*this);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): at exit the drivers may have gone first.
  }
  scene.reset();
  engine.reset();
  context.reset();
}

}  // namespace cloudsieve::v1::detail

#include "cloudsieve/detail/placement.hpp"

#include "gl/headless_context.hpp"

namespace cloudsieve::v1::detail {

std::unique_ptr<Placement> Placement::plain(std::optional<::cloudsieve::Backend> backend, int gpu) {
  const GpuScope scope(gpu);
  auto placement = std::make_unique<Placement>();
  placement->settle(std::make_shared<Engine>(backend, Graphics::none));
  return placement;
}

std::unique_ptr<Placement> Placement::headless(std::optional<::cloudsieve::Backend> backend, int gpu) {
  const GpuScope scope(gpu);
  const gl::BindingScope none({});
  auto placement = std::make_unique<Placement>();
  placement->context = std::make_shared<gl::HeadlessContext>();
  placement->binding = gl::Binding::current();
  if (gpu >= 0 && backend != ::cloudsieve::Backend::cuda_copy) {
    // Interop selects the context's GPU, and the cloud must stay on its own.
    const bool shares = !obstacle_to(::cloudsieve::Backend::cuda, Graphics::opengl);
    if (current_gpu() != gpu || (!shares && !backend)) backend = ::cloudsieve::Backend::cuda_copy;
  }
  const GpuScope own(gpu);
  placement->settle(std::make_shared<Engine>(backend, Graphics::opengl));
  return placement;
}

std::unique_ptr<Placement> Placement::beside(const Placement& host, int gpu) {
  const Scope current(host);
  auto placement = std::make_unique<Placement>();
  placement->context = host.context;
  placement->settle(gpu == host.gpu ? host.engine
                                    : std::make_shared<Engine>(::cloudsieve::Backend::cpu, Graphics::opengl));
  return placement;
}

void Placement::settle(std::shared_ptr<Engine> opened) {
  engine = std::move(opened);
  if (engine->device->is_gpu()) gpu = current_gpu();
  if (context) binding = gl::Binding::current();
}

Placement::~Placement() {
  std::optional<Scope> current;
  try {
    current.emplace(*this);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): at exit the drivers may have gone first.
  }
  pipeline.reset();
  engine.reset();
  context.reset();
}

}  // namespace cloudsieve::v1::detail

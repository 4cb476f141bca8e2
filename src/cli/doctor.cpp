#include <cstdlib>

#include "cli/commands.hpp"
#include "core/error.hpp"
#include "gl/driver.hpp"
#include "gl/headless_context.hpp"
#include "gl/window.hpp"
#include "memory/gpu_failure.hpp"

namespace cloudsieve {
namespace {

void print_row(std::string_view label, std::string_view text) { fmt::print("{:<12}{}\n", label, text); }

std::string advice(Graphics graphics) {
  if (!built_with_cuda)
    return "For the GPU, install a CUDA toolkit from 12.5 on that knows the card, put its nvcc on PATH,\n"
           "delete build/ and build again.";
  if (const auto obstacle = obstacle_to_present_gpu()) return fmt::format("The GPU is not used: {}.", *obstacle);
  if (obstacle_to(Backend::cuda_copy, graphics))
    return "For the GPU, install a current NVIDIA driver; check it with nvidia-smi.";
  if (obstacle_to(Backend::cuda, graphics)) {
    return "OpenGL does not share buffers with CUDA. On a hybrid laptop, start cloudsieve with\n"
           "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia. Under WSL2, cuda-copy is the best mode.";
  }
  if (graphics == Graphics::opengl && GLAD_GL_EXT_memory_object_fd == 0) {
    return "The driver lacks GL_EXT_memory_object_fd, so CUDA reads VBOs at about half speed. A newer one has it.";
  }
  return "This is the fastest mode.";
}

}  // namespace

/// Judges by the context that the viewer would get, or with no display by the one that `render` would.
ExitStatus run_doctor(const Options& options) {
  std::optional<gl::Window> window;
  std::optional<gl::HeadlessContext> headless;
  const auto attempt = [](std::string_view label, const auto& open) {
    try {
      open();
      print_row(label, gl::driver_name());
    } catch (const Error& error) {
      print_row(label, fmt::format("no: {}", error.what()));
    }
  };
  attempt("headless", [&] { headless.emplace(); });
  const bool can_render = headless.has_value();
  headless.reset();
  attempt("window", [&] { window.emplace("cloudsieve", gl::Window::Visibility::hidden); });
  if (!window && can_render) headless.emplace();

  const Graphics graphics = window || headless ? Graphics::opengl : Graphics::none;
  for (const Backend backend : {Backend::cuda, Backend::cuda_copy, Backend::cpu}) {
    const auto obstacle = obstacle_to(backend, graphics);
    print_row(name_of(backend), obstacle ? "no: " + *obstacle : "yes");
  }
  const auto device = open_device(options.backend, graphics);
  print_row("mode", fmt::format("{}, on {}", name_of(device->backend()), device->name()));
  if (!options.backend) fmt::print("\n{}\n", advice(graphics));
  if (graphics == Graphics::none) throw Error("there is no OpenGL 4.5 here, so only `info` and `filter` will run");
  return done;
}

}  // namespace cloudsieve

#include "gl/headless_context.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "gl/binding.hpp"

namespace cloudsieve::gl {
namespace {

std::vector<EGLDeviceEXT> devices_best_first() {
  const auto list = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  const auto describe = reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(eglGetProcAddress("eglQueryDeviceStringEXT"));
  EGLint count = 0;
  if (list == nullptr || describe == nullptr || list(0, nullptr, &count) == EGL_FALSE || count == 0) return {};
  std::vector<EGLDeviceEXT> devices(count);
  list(count, devices.data(), &count);
  std::ranges::stable_sort(devices, {}, [&](EGLDeviceEXT device) {
    const char* text = describe(device, EGL_EXTENSIONS);
    const std::string_view extensions = text != nullptr ? text : "";
    if (extensions.find("EGL_NV_device_cuda") != std::string_view::npos) return 0;
    return extensions.find("EGL_MESA_device_software") == std::string_view::npos ? 1 : 2;
  });
  return devices;
}

}  // namespace

HeadlessContext::HeadlessContext() {
  constexpr std::array<EGLint, 7> attributes{
      EGL_CONTEXT_MAJOR_VERSION,           4,       EGL_CONTEXT_MINOR_VERSION, 5, EGL_CONTEXT_OPENGL_PROFILE_MASK,
      EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
  for (EGLDeviceEXT device : devices_best_first()) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE || eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) continue;
    // The display stays initialised: it belongs to the process, and another context may be using it.
    context_ = {eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data()), [display](void* old) {
                  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
                  eglDestroyContext(display, old);
                }};
    if (!context_ || eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_.get()) == EGL_FALSE) continue;
    load_functions_of_current_context();
    return;
  }
  throw Error(
      "no EGL device offers OpenGL 4.5; install the graphics driver, or Mesa (libegl-mesa0) to draw on the CPU");
}

}  // namespace cloudsieve::gl

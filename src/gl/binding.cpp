#include "gl/binding.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <dlfcn.h>

#include "core/error.hpp"
#include "gl/driver.hpp"

namespace cloudsieve::gl {
namespace {

/// GLX is not linked, since it needs X11. Where nothing else has loaded it, none of its contexts is current.
class Glx {
 public:
  Glx() = default;
  ~Glx() {
    if (library_ != nullptr) dlclose(library_);
  }
  Glx(const Glx&) = delete;
  Glx& operator=(const Glx&) = delete;

  /// Displays, contexts and drawables are all one word wide.
  [[nodiscard]] void* get(const char* name) const {
    return library_ != nullptr ? reinterpret_cast<void* (*)()>(dlsym(library_, name))() : nullptr;
  }
  [[nodiscard]] bool make_current(const Binding& binding) const {
    const auto call = reinterpret_cast<int (*)(void*, void*, void*, void*)>(dlsym(library_, "glXMakeContextCurrent"));
    return call(binding.display, binding.draw, binding.read, binding.context) != 0;
  }

 private:
  void* library_ = dlopen("libGLX.so.0", RTLD_LAZY | RTLD_NOLOAD);
};

bool make_current(const Binding& binding) {
  if (binding.is_glx) return Glx().make_current(binding);
  return eglMakeCurrent(binding.display, binding.draw, binding.read, binding.context) == EGL_TRUE;
}

bool switch_to(const Binding& binding) {
  const Binding now = Binding::current();
  if (now == binding) return true;
  // Neither EGL nor GLX takes over a thread from the other.
  if (now.context != nullptr) make_current({now.is_glx, now.display});
  return binding.context == nullptr || make_current(binding);
}

}  // namespace

Binding Binding::current() {
  if (EGLContext context = eglGetCurrentContext()) {
    return {false, eglGetCurrentDisplay(), context, eglGetCurrentSurface(EGL_DRAW), eglGetCurrentSurface(EGL_READ)};
  }
  const Glx glx;
  void* context = glx.get("glXGetCurrentContext");
  if (context == nullptr) return {};
  return {true, glx.get("glXGetCurrentDisplay"), context, glx.get("glXGetCurrentDrawable"),
          glx.get("glXGetCurrentReadDrawable")};
}

BindingScope::BindingScope(const Binding& binding) : api_before_(eglQueryAPI()) {
  if (switch_to(binding)) return;
  switch_to(before_);
  throw Error("the driver would not make the cloud's OpenGL context current");
}

BindingScope::~BindingScope() {
  switch_to(before_);
  eglBindAPI(api_before_);
}

void load_functions_of_current_context() {
  // These entry points dispatch to whichever context is current, be it of EGL or of GLX.
  load_functions([](const char* name) { return reinterpret_cast<void*>(eglGetProcAddress(name)); });
}

}  // namespace cloudsieve::gl

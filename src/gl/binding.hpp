#pragma once

namespace cloudsieve::gl {

/// A context with its surfaces, of EGL or of GLX, as it can be current on a thread. The default is no context.
struct Binding {
  bool is_glx = false;
  void* display = nullptr;
  void* context = nullptr;
  void* draw = nullptr;
  void* read = nullptr;

  static Binding current();
  bool operator==(const Binding&) const = default;
};

/// Makes a context current, or none, and at its end puts back what was: a library must leave its caller's alone.
class BindingScope {
 public:
  /// Throws if the context is current on another thread.
  explicit BindingScope(const Binding& binding);
  ~BindingScope();
  BindingScope(const BindingScope&) = delete;
  BindingScope& operator=(const BindingScope&) = delete;

 private:
  Binding before_ = Binding::current();
  unsigned api_before_;
};

/// Loads the OpenGL functions for a context that somebody else has made current.
void load_functions_of_current_context();

}  // namespace cloudsieve::gl

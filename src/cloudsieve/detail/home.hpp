#pragma once

#include <memory>

#include "cloudsieve/detail/callers_cuda.hpp"
#include "gl/binding.hpp"
#include "scene/scene.hpp"

namespace cloudsieve::v1::detail {

/// Where a cloud lives: on an engine with no OpenGL at first, and in a context's VBOs once it is drawn.
struct Home {
  /// A scope in which the home's GPU and context are current.
  class Visit {
   public:
    explicit Visit(const Home& home) : gpu_(home.gpu) {
      if (home.context) binding_.emplace(home.binding);
    }

   private:
    GpuScope gpu_;
    std::optional<gl::BindingScope> binding_;
  };

  /// `gpu` is the one to compute on if `mode` allows, or -1 for the current one.
  static std::unique_ptr<Home> plain(std::optional<Mode> mode, int gpu);
  static std::unique_ptr<Home> headless(std::optional<Mode> mode, int gpu);

  Home() = default;
  ~Home();
  Home(const Home&) = delete;
  Home& operator=(const Home&) = delete;

  /// Takes the engine, and notes what is current, which must be its GPU and the home's context.
  void settle(std::shared_ptr<Engine> opened);

  int gpu = -1;
  gl::Binding binding;
  std::shared_ptr<void> context;  ///< What owns the OpenGL context, if there is one.
  std::shared_ptr<Engine> engine;
  std::shared_ptr<Scene> scene;
  StreamMark mark;
};

}  // namespace cloudsieve::v1::detail

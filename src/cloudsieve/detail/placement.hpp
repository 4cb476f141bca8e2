#pragma once

#include <memory>

#include "cloudsieve/detail/callers_cuda.hpp"
#include "gl/binding.hpp"
#include "pipeline/pipeline.hpp"

namespace cloudsieve::v1::detail {

/// Where a cloud lives: on an engine with no OpenGL at first, and in a context's VBOs once it is drawn.
struct Placement {
  /// A scope in which the placement's GPU and context are current.
  class Scope {
   public:
    explicit Scope(const Placement& placement) : gpu_(placement.gpu) {
      if (placement.context) binding_.emplace(placement.binding);
    }

   private:
    GpuScope gpu_;
    std::optional<gl::BindingScope> binding_;
  };

  /// `gpu` is the one to compute on if `backend` allows, or -1 for the current one.
  static std::unique_ptr<Placement> plain(std::optional<::cloudsieve::Backend> backend, int gpu);
  static std::unique_ptr<Placement> headless(std::optional<::cloudsieve::Backend> backend, int gpu);
  /// In the context of `host`, for a cloud that is on the host's GPU or, with -1, on the CPU.
  static std::unique_ptr<Placement> beside(const Placement& host, int gpu);

  Placement() = default;
  ~Placement();
  Placement(const Placement&) = delete;
  Placement& operator=(const Placement&) = delete;

  /// Takes the engine, and notes what is current, which must be its GPU and the placement's context.
  void settle(std::shared_ptr<Engine> opened);

  int gpu = -1;
  gl::Binding binding;
  std::shared_ptr<void> context;  ///< What owns the OpenGL context, if there is one.
  std::shared_ptr<Engine> engine;
  std::shared_ptr<Pipeline> pipeline;
  StreamMark mark;
};

}  // namespace cloudsieve::v1::detail

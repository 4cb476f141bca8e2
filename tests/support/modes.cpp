#include "support/modes.hpp"

#include <cstdlib>

#include "gl/headless_context.hpp"

namespace cloudsieve {

void open_context() {
  // Never destroyed: by the time statics are, the drivers may have gone.
  [[maybe_unused]] static const auto* const context = new gl::HeadlessContext;
}

void InEachMode::SetUp() {
  open_context();
  const auto obstacle = obstacle_to(GetParam(), Graphics::opengl);
  if (!obstacle) return;
  ASSERT_EQ(std::getenv("CLOUDSIEVE_REQUIRE_GPU"), nullptr) << "a GPU is required, but " << *obstacle;
  GTEST_SKIP() << "needs a GPU: " << *obstacle;
}

void PrintTo(Backend backend, std::ostream* stream) {
  *stream << (backend == Backend::cuda_copy ? "cuda_copy" : name_of(backend));
}

}  // namespace cloudsieve

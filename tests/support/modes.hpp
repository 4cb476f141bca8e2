#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <string>

#include "memory/device.hpp"

namespace cloudsieve {

/// Makes the test program's one headless OpenGL context current.
void open_context();

/// A test that runs in each mode. Those that need a GPU have "cuda" in their name. Without one they skip, or fail if
/// CLOUDSIEVE_REQUIRE_GPU is set.
class InEachMode : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override;
  [[nodiscard]] static std::string backend() { return std::string(name_of(GetParam())); }
};

void PrintTo(Backend backend, std::ostream* stream);

}  // namespace cloudsieve

#define RUN_IN_EACH_MODE(Suite)                                                                            \
  INSTANTIATE_TEST_SUITE_P(Modes, Suite, testing::Values(Backend::cpu, Backend::cuda, Backend::cuda_copy), \
                           testing::PrintToStringParamName())

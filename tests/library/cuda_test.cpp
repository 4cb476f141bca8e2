#include <cuda_runtime_api.h>

#include <cmath>
#include <thread>

#include "library/fixture.hpp"

namespace library_test {
namespace {

void check(cudaError_t status) { ASSERT_EQ(status, cudaSuccess); }

class DeviceMemory : public OnEachBackend {
 protected:
  void SetUp() override {
    OnEachBackend::SetUp();
    if (!IsSkipped()) check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
  }
  void TearDown() override {
    if (stream_ != nullptr) check(cudaStreamDestroy(stream_));
  }

  template <class T>
  T* on_device(const std::vector<T>& values) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, values.size() * sizeof(T)));
    allocations_.emplace_back(memory, cudaFree);
    check(cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyDefault));
    check(cudaDeviceSynchronize());
    return static_cast<T*>(memory);
  }
  /// Holds the stream back, so that work which does not wait for it comes too early.
  void stall() {
    const auto sleep = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(200)); };
    check(cudaLaunchHostFunc(stream_, sleep, nullptr));
  }
  void copy(void* to, const void* from, std::size_t bytes) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_));
  }

  cudaStream_t stream_ = nullptr;
  std::vector<std::shared_ptr<void>> allocations_;
};
INSTANTIATE_TEST_SUITE_P(Backends, DeviceMemory, testing::Values(cs::Backend::cuda, cs::Backend::cuda_copy),
                         backend_name);

bool any(const Particle& /*particle*/) { return true; }

TEST_P(DeviceMemory, IsReadInTheStreamsOrder) {
  const auto all = particles(100'000);
  const std::size_t bytes = all.size() * sizeof(Particle);
  const Particle* source = on_device(all);
  Particle* array = on_device(particles(all.size(), 2));
  const cs::Points points = described(cs::Points::on_device(all.size(), stream_), array);
  cs::Cloud cloud(points, GetParam());
  stall();
  copy(array, source, bytes);
  cloud.assign(points);
  check(cudaMemsetAsync(array, 0, bytes, stream_));
  EXPECT_EQ(cudaStreamQuery(stream_), cudaErrorNotReady) << "assign() has waited";
  expect_results(cloud, all, any);
}

TEST_P(DeviceMemory, IsWrittenInTheMappedVbosAndResultsAreReadyOnTheStream) {
  const std::vector<float> numbers{1, 2, 3, 4, 5, 6, 7, 8, 9};
  const float* planar = on_device(numbers);
  auto* seen = on_device(std::vector<cs::Bounds>(1));
  cs::Cloud cloud(cs::Points::on_device(3).planar(planar), GetParam());
  EXPECT_EQ(cloud.bounds()->max, (std::array<double, 3>{3, 6, 9}));
  cs::render(cloud, {}, 16, 16);
  cloud.set_steps({cs::range("z", 1, 9)});
  {
    const cs::Mapped mapped = cloud.map(5000, stream_);
    stall();
    copy(mapped.field<float>("x"), planar + 6, 3 * sizeof(float));
  }
  copy(seen, cloud.device_bounds(stream_).data(), sizeof *seen);
  cs::Bounds box;
  copy(&box, seen, sizeof box);
  check(cudaStreamSynchronize(stream_));
  EXPECT_EQ(box.min, (std::array<double, 3>{7, 4, 7}));
  EXPECT_EQ(box.max, (std::array<double, 3>{9, 6, 9}));
}

TEST_P(DeviceMemory, CrossesSegments) {
  constexpr std::size_t size = cs::Mapped::segment_size + 3;
  const float* planar = on_device(std::vector<float>{1, 2, 3, 4, 5, 6, 7, 8, 9});
  cs::Cloud cloud(cs::Points::on_device(3).planar(planar), GetParam());
  {
    const cs::Mapped mapped = cloud.map(size, stream_);
    EXPECT_THAT(refusal([&] { return mapped.field<float>("z"); }), HasSubstr("2 segments"));
    copy(mapped.field<float>("z", 1), planar + 5, 3 * sizeof(float));
  }
  cloud.set_steps({cs::range("z", 8, 9)});
  cs::render(cloud, {}, 16, 16);
  EXPECT_THAT(cloud.indices().download(), testing::ElementsAre(1, 2, size - 1));
}

TEST_P(DeviceMemory, WrongPointersAndSizesAreRefused) {
  const auto all = particles(1000);
  const Particle* array = on_device(all);
  const auto making = [&](const cs::Points& points, const Particle* first, cs::Backend backend = GetParam()) {
    return refusal([&] { return cs::Cloud(described(points, first), backend); });
  };
  EXPECT_THAT(making(cs::Points::on_device(1000), all.data()), HasSubstr("is a host pointer"));
  EXPECT_THAT(making(cs::Points::on_host(1000), array), HasSubstr("is on a GPU"));
  EXPECT_THAT(making(cs::Points::on_device(1001), array), HasSubstr("past the end"));
  EXPECT_THAT(making(cs::Points::on_device(1000), array, cs::Backend::cpu), HasSubstr("computes on the CPU"));
  expect_results(cs::Cloud(described(cs::Points::on_device(1000), array), GetParam()), all, any);
}

}  // namespace
}  // namespace library_test

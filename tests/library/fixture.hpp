#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <cloudsieve/cloudsieve.hpp>
#include <cstdlib>
#include <random>

namespace library_test {

namespace cs = cloudsieve;
using testing::HasSubstr;

/// Skips the test if the back end cannot run, or fails it if CLOUDSIEVE_REQUIRE_GPU is set. For SetUp().
inline void require(cs::Backend backend) {
  try {
    const cs::Cloud probe(std::vector<cs::Field>{{"x"}, {"y"}, {"z"}}, backend);
  } catch (const cs::Error& error) {
    ASSERT_EQ(std::getenv("CLOUDSIEVE_REQUIRE_GPU"), nullptr) << "a GPU is required, but " << error.what();
    GTEST_SKIP() << "needs a GPU: " << error.what();
  }
}

class OnEachBackend : public testing::TestWithParam<cs::Backend> {
 protected:
  void SetUp() override { require(GetParam()); }
};

inline const auto backends = testing::Values(cs::Backend::cpu, cs::Backend::cuda, cs::Backend::cuda_copy);
inline std::string backend_name(const testing::TestParamInfo<cs::Backend>& info) {
  return info.param == cs::Backend::cpu ? "cpu" : info.param == cs::Backend::cuda ? "cuda" : "cuda_copy";
}

template <class Error = cs::UsageError, class Action>
std::string refusal(const Action& action) {
  try {
    static_cast<void>(action());
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

struct Particle {
  std::uint16_t id;
  float x, y, z;
  double mass;
};

/// In a cube from -1 to 1.
inline std::vector<Particle> particles(std::size_t count, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<float> unit(-1, 1);
  std::vector<Particle> all(count);
  for (std::size_t i = 0; i < count; ++i) {
    all[i] = {static_cast<std::uint16_t>(i), unit(random), unit(random), unit(random), unit(random) + 1.0};
  }
  return all;
}

inline cs::Points described(cs::Points points, const Particle* first) {
  return points.interleaved(&first->x, sizeof *first)
      .field("mass", &first->mass, sizeof *first)
      .field("id", &first->id, sizeof *first);
}

inline cs::Points on_host(const std::vector<Particle>& all) {
  return described(cs::Points::on_host(all.size()), all.data());
}

/// Checks every result of a cloud against a plain loop over its particles.
template <class Keeps>
void expect_results(const cs::Cloud& cloud, const std::vector<Particle>& all, const Keeps& keeps) {
  std::vector<std::uint8_t> mask;
  std::vector<std::int64_t> indices;
  std::vector<std::array<float, 3>> positions;
  std::vector<double> masses;
  std::vector<std::uint16_t> ids;
  cs::Bounds box{{9, 9, 9}, {-9, -9, -9}};
  for (std::size_t i = 0; i < all.size(); ++i) {
    mask.push_back(keeps(all[i]));
    if (!keeps(all[i])) continue;
    indices.push_back(static_cast<std::int64_t>(i));
    positions.push_back({all[i].x, all[i].y, all[i].z});
    masses.push_back(all[i].mass);
    ids.push_back(all[i].id);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      box.min[axis] = std::min<double>(box.min[axis], positions.back()[axis]);
      box.max[axis] = std::max<double>(box.max[axis], positions.back()[axis]);
    }
  }
  ASSERT_FALSE(indices.empty());
  EXPECT_EQ(cloud.size(), all.size());
  EXPECT_EQ(cloud.count(), indices.size());
  EXPECT_EQ(cloud.mask().download(), mask);
  EXPECT_EQ(cloud.indices().download(), indices);
  EXPECT_EQ(cloud.positions<float>().download(), positions);
  EXPECT_EQ(cloud.values<double>("mass").download(), masses);
  EXPECT_EQ(cloud.values<std::uint16_t>("id").download(), ids);
  for (const cs::Bounds& found : {*cloud.bounds(), cloud.device_bounds().download()[0]}) {
    EXPECT_EQ(found.min, box.min);
    EXPECT_EQ(found.max, box.max);
  }
  EXPECT_EQ(cloud.extremes("mass")->min, std::ranges::min(masses));
  EXPECT_EQ(cloud.extremes("mass")->max, std::ranges::max(masses));
}

}  // namespace library_test

#include <cmath>
#include <cstring>
#include <future>

#include "library/fixture.hpp"
#include "support/files.hpp"

namespace library_test {
namespace {

using testing::ElementsAre;

class Library : public OnEachBackend {};
INSTANTIATE_TEST_SUITE_P(Backends, Library, backends, backend_name);

bool is_high(const Particle& particle) { return particle.z >= 0.25; }
const std::vector<cs::Step> high{cs::range("z", 0.25, INFINITY)};

TEST_P(Library, AnArrayOfStructsGivesWhatALoopDoes) {
  auto all = particles(10'000);
  all[7] = {7, NAN, 0, 0.5, 1};
  cs::Cloud cloud(on_host(all), GetParam());
  cloud.set_steps({high[0], {"where", "mass > 1.5", true}});
  expect_results(cloud, all, [](const Particle& p) { return is_high(p) && p.mass <= 1.5 && !std::isnan(p.x); });
}

TEST_P(Library, TakesPlanarReversedUnalignedAndIntegerArrays) {
  const std::vector<std::int64_t> planar{1, 2, 3, 10, 20, 30, -100, -200, -300};
  const std::vector<float> rank{0.5, 1.5, 2.5};
  std::array<char, 16> packed{};
  for (std::int32_t i = 0; i < 3; ++i) std::memcpy(&packed[1 + 5 * i], &i, sizeof i);
  const cs::Cloud cloud(cs::Points::on_host(3)
                            .planar(planar.data())
                            .field("rank", &rank[2], -4)
                            .field({"packed", cs::Type::int32}, &packed[1], 5),
                        GetParam());
  using Point = std::array<double, 3>;
  EXPECT_THAT(cloud.positions<double>().download(),
              ElementsAre(Point{1, 10, -100}, Point{2, 20, -200}, Point{3, 30, -300}));
  EXPECT_THAT(cloud.values<float>("rank").download(), ElementsAre(2.5, 1.5, 0.5));
  EXPECT_THAT(cloud.values<std::int32_t>("packed").download(), ElementsAre(0, 1, 2));
}

TEST_P(Library, FollowsPointsThatChangeGrowAndShrink) {
  cs::Cloud cloud(on_host(particles(10)), GetParam());
  cloud.set_steps({{"range", "mass:p50:"}, high[0]});
  for (const std::size_t count : {3000, 3000, 9001, 100, 9500, 40'000}) {
    const auto all = particles(count, count + cloud.size());
    auto sorted = all;
    std::ranges::sort(sorted, {}, &Particle::mass);
    cloud.assign(on_host(all));
    expect_results(cloud, all, [&](const Particle& p) { return p.mass >= sorted[(count - 1) / 2].mass && is_high(p); });
  }
}

TEST_P(Library, NeighbourStepsAndTransformsSeeNewPoints) {
  std::vector<float> x{0, 1, 50};
  const std::vector<float> zeros(3);
  const auto points = cs::Points::on_host(3).field("x", x).field("y", zeros).field("z", zeros);
  cs::Cloud cloud(points, GetParam());
  cloud.set_steps({{"radius", "2:1"}, cs::transform({2, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1})});
  EXPECT_THAT(cloud.values<double>("x").download(), ElementsAre(5, 7));
  x[0] = 49;
  cloud.assign(points);
  EXPECT_THAT(cloud.values<double>("x").download(), ElementsAre(103, 105));
}

TEST_P(Library, NothingKeptHasNoBox) {
  cs::Cloud empty(std::vector<cs::Field>{{"x"}, {"y"}, {"z"}}, GetParam());
  cs::Cloud emptied(on_host(particles(100)), GetParam());
  for (cs::Cloud* cloud : {&empty, &emptied}) {
    cloud->set_steps({{"range", "z:5:"}, {"sor", "4:1"}});
    EXPECT_EQ(cloud->count(), 0);
    EXPECT_FALSE(cloud->bounds() || cloud->extremes("z"));
    EXPECT_TRUE(std::isnan(cloud->device_bounds().download()[0].max[2]));
    EXPECT_TRUE(cloud->positions<float>().download().empty());
    EXPECT_EQ(cloud->mask().download(), std::vector<std::uint8_t>(cloud->size()));
  }
}

TEST_P(Library, AResultOutlivesChangesAndItsCloud) {
  const auto all = particles(100);
  std::optional<cs::Cloud> cloud(std::in_place, on_host(all), GetParam());
  const cs::Array<cs::Extremes> before = cloud->device_extremes("id");
  cloud->set_steps({{"range", "id:10:20"}});
  const void* lent = cloud->device_extremes("id").data();
  const cs::Array<cs::Extremes> after = cloud->device_extremes("id");
  cloud.reset();
  EXPECT_EQ(after.data(), lent);
  EXPECT_EQ(before.download()[0].max, 99);
  EXPECT_EQ(after.download()[0].max, 20);
}

TEST_P(Library, WritesReadsAndFiltersFiles) {
  const cs::ScratchDir dir;
  const auto all = particles(5000);
  cs::Cloud cloud(on_host(particles(7000, 2)), GetParam());
  cloud.assign(on_host(all));
  cs::write(cloud, dir.path() / "all.ply");
  EXPECT_THAT(refusal<cs::Error>([&] { return cs::write(cloud, dir.path() / "all.ply"); }), HasSubstr("exists"));

  cs::write_recipe(high, dir.path() / "high.json");
  cs::Cloud read = cs::read(dir.path() / "all.ply", {GetParam()});
  read.set_steps(cs::read_recipe(dir.path() / "high.json"));
  expect_results(read, all, is_high);
  // Drawing sorts a file's points, and results must not show it.
  cs::render(read, {}, 32, 32);
  expect_results(read, all, is_high);
  EXPECT_THAT(refusal([&] { read.assign(on_host(all)); }), HasSubstr("from a file"));

  const cs::Filtered done = cs::filter(dir.path() / "all.ply", high, dir.path() / "high.npy", false, {GetParam()});
  EXPECT_EQ(done.points, all.size());
  EXPECT_EQ(done.kept, std::ranges::count_if(all, is_high));
  EXPECT_EQ(cs::read(dir.path() / "high.npy", {GetParam()}).size(), done.kept);
}

TEST_P(Library, RefusesBadCallsAndLosesNothing) {
  const auto all = particles(100);
  cs::Cloud cloud(on_host(all), GetParam());
  cloud.set_steps(high);
  const std::vector<float> few(99);
  const auto assigning = [&](const cs::Points& points) { return refusal([&] { cloud.assign(points); }); };
  const auto with_mass = [&](const auto* mass, std::ptrdiff_t stride) {
    return cs::Points::on_host(33).planar(few.data()).field("id", &all[0].id).field("mass", mass, stride);
  };
  EXPECT_THAT(refusal([&] { return cs::Points::on_host(100).field("x", few); }), HasSubstr("99 values for 100"));
  EXPECT_THAT(assigning(described(cs::Points::on_device(100), all.data())), HasSubstr("passed as device memory"));
  EXPECT_THAT(assigning(cs::Points::on_host(33).planar(few.data())), HasSubstr(R"(lack the cloud's field "mass")"));
  EXPECT_THAT(assigning(with_mass(few.data(), 3)), HasSubstr("strides are in bytes"));
  EXPECT_THAT(assigning(with_mass(static_cast<float*>(nullptr), 4)), HasSubstr("is null"));
  EXPECT_THAT(assigning(with_mass(few.data(), 4).field("more", few.data())), HasSubstr("have 6 fields"));
  EXPECT_THAT(assigning(cs::Points::on_host(1).field("x", &all[0].id)), HasSubstr("is float32, not"));
  EXPECT_THAT(assigning(described(cs::Points::on_host(-1), all.data())), HasSubstr("at most 4,294,967,294"));
  EXPECT_THAT(refusal([&] { cloud.set_steps({{"sor", "8"}}); }), HasSubstr("K:M"));
  EXPECT_THAT(refusal<cs::Error>([&] { cloud.set_steps({{"range", "mas:0:1"}}); }), HasSubstr(R"(mean "mass")"));
  EXPECT_THAT(refusal([&] { return cloud.values<int>("mass"); }), HasSubstr("is float64"));
  EXPECT_THAT(refusal([&] { return cs::Cloud(cs::Points::on_host(99).field("x", few)); }), HasSubstr(R"("y" is miss)"));
  {
    const cs::Mapped mapped = cloud.map(100);
    EXPECT_THAT(refusal([&] { return cloud.count(); }), HasSubstr("is mapped"));
    EXPECT_THAT(refusal([&] { return cloud.map(5); }), HasSubstr("is mapped"));
    EXPECT_THAT(refusal([&] { return mapped.field<double>("x"); }), HasSubstr("is float32"));
    EXPECT_THAT(refusal([&] { return mapped.field<float>("x", 1); }), HasSubstr("1 segments"));
  }
  expect_results(cloud, all, is_high);
}

TEST_P(Library, BelongsToOneThreadAtATime) {
  cs::Cloud cloud(on_host(particles(100)), GetParam());
  const cs::Image picture = cs::render(cloud, {}, 64, 64);
  std::async(std::launch::async, [&] {
    EXPECT_THAT(refusal([&] { return cloud.count(); }), HasSubstr("belongs to another thread"));
    cloud.adopt_thread();
    EXPECT_EQ(cs::render(cloud, {}, 64, 64).rgb, picture.rgb);
  }).get();
  EXPECT_THAT(refusal([&] { return cloud.size(); }), HasSubstr("belongs to another thread"));
}

TEST(MappedOnTheHost, KeepsOldPointsAndAddsZeros) {
  cs::Cloud cloud({{"x"}, {"y"}, {"z"}, {"age", cs::Type::int32}}, cs::Backend::cpu);
  for (const std::size_t size : {2, 5000, 3, 4}) {
    const cs::Mapped mapped = cloud.map(size);
    for (std::size_t i = 0; i < size; ++i) ++mapped.field<std::int32_t>("age")[i];
  }
  EXPECT_THAT(cloud.values<std::int32_t>("age").download(), ElementsAre(4, 4, 3, 1));
}

}  // namespace
}  // namespace library_test

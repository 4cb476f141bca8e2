#include "library/fixture.hpp"

namespace library_test {
namespace {

using testing::ElementsAre;

class ClusterBoxes : public OnEachBackend {};
INSTANTIATE_TEST_SUITE_P(Backends, ClusterBoxes, backends, backend_name);

TEST_P(ClusterBoxes, AreArraysInTheCloudsMemoryThatOutliveItsPoints) {
  const std::vector<Particle> all{{0, 9, 0, 0},   {1, 0, 0, 0},   {2, 0, 1, 0},
                                  {3, 0, 2, 0.5}, {4, 0, 3, 0.5}, {5, 10, 0, 0}};
  cs::Cloud cloud(on_host(all), GetParam());
  EXPECT_THAT(refusal<cs::Error>([&] { return cloud.cluster_boxes(); }), HasSubstr(R"(no field "cluster")"));
  cloud.set_steps({cs::steps::cluster(1.5, 2)});
  const cs::ClusterBoxes boxes = cloud.cluster_boxes();
  cloud.assign(on_host({all[0]}));
  EXPECT_EQ(cloud.cluster_boxes().size(), 0);

  ASSERT_EQ(boxes.size(), 2);
  EXPECT_EQ(boxes.bounds.memory(), cloud.memory());
  EXPECT_THAT(boxes.cluster.download(), ElementsAre(0, 1));
  EXPECT_THAT(boxes.points.download(), ElementsAre(4, 2));
  EXPECT_THAT(boxes.bounds.download()[1].min, ElementsAre(9, 0, 0));
  EXPECT_THAT(boxes.bounds.download()[0].max, ElementsAre(0, 3, 0.5));
  EXPECT_THAT(boxes.centroid.download()[1], ElementsAre(9.5, 0, 0));
  const auto [centre, size, degrees] = boxes.upright.download()[0];
  EXPECT_THAT(centre, ElementsAre(0, 1.5, 0.25));
  EXPECT_THAT(size, ElementsAre(3, 0, 0.5));
  EXPECT_EQ(degrees, 90);
}

}  // namespace
}  // namespace library_test

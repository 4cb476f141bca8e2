#include <cmath>

#include "library/fixture.hpp"
#include "support/files.hpp"

namespace library_test {
namespace {

using testing::ElementsAre;
using testing::IsNan;
using Positions = std::vector<std::array<double, 3>>;

class Rasters : public OnEachBackend {
 protected:
  static cs::Cloud cloud_of(const Positions& points) {
    return cs::Cloud(cs::Points::on_host(points.size()).interleaved(points[0].data(), sizeof points[0]), GetParam());
  }
};
INSTANTIATE_TEST_SUITE_P(Backends, Rasters, backends, backend_name);

TEST_P(Rasters, AreOfTheKeptPointsAndOutliveTheirCloud) {
  std::optional cloud = cloud_of({{-1, 5, 1}, {-1.5, 4.5, 4}, {3, 2.5, 7}, {90, 90, 500}});
  cloud->set_steps({{"range", "z::100"}, {"crs", "EPSG:2154"}});
  const cs::GeoRaster mean = cs::raster_of(*cloud, {.cell = 2});
  const cs::GeoRaster count = cs::raster_of(*cloud, {.cell = 2, .reduce = cs::CellReduction::count});
  EXPECT_EQ(mean.bytes().memory(), cloud->memory());
  cloud.reset();
  EXPECT_EQ((std::array{mean.west(), mean.north(), mean.cell()}), (std::array{-2.0, 6.0, 2.0}));
  EXPECT_EQ(mean.columns(), 3);
  EXPECT_EQ(mean.crs().epsg, 2154);
  EXPECT_THAT(mean.download(), ElementsAre(2.5, IsNan(), IsNan(), IsNan(), IsNan(), 7));
  EXPECT_THAT(count.download(), ElementsAre(2, 0, 0, 0, 0, 1));

  const cs::ScratchDir scratch;
  EXPECT_THAT(cs::write_raster(mean, scratch.path() / "a.tif"), testing::IsEmpty());
  EXPECT_THAT(refusal<cs::Error>([&] { return cs::write_raster(mean, scratch.path() / "a.tif"); }),
              HasSubstr("exists"));
  EXPECT_THAT(refusal([&] { return cs::write_raster(mean, scratch.path() / "a.png"); }), HasSubstr(".tif"));
}

TEST_P(Rasters, VolumesTakeEachKindOfBase) {
  Positions before;
  Positions after;
  for (int row = 0; row < 5; ++row) {
    for (int column = 0; column < 5; ++column) {
      before.push_back({column + 0.5, row + 0.5, 1.0 * column});
      after.push_back(
          {column + 0.5, row + 0.5, column + (row == 2 && column == 1 ? 3.0 : 0) - (row == 2 && column == 3)});
    }
  }
  before.pop_back();
  const cs::Cloud cloud = cloud_of(after);
  const auto figures = [](const cs::VolumeReport& volume) {
    return std::array{volume.above, volume.below, volume.area, volume.area_unmatched};
  };
  const auto near = [](std::array<double, 4> expected) {
    return testing::Pointwise(testing::DoubleNear(1e-6), expected);
  };
  EXPECT_THAT(figures(cs::volume_over_rim(cloud, {})), near({3, 1, 25, 0}));
  EXPECT_THAT(figures(cs::volume_against(cloud, cloud_of(before), {})), near({3, 1, 24, 1}));
  const cs::VolumeReport level = cs::volume_over_level(cloud, 1, {.outline = {{0, 0}, {3, 0}, {3, 1}, {0, 1}}});
  EXPECT_THAT(figures(level), near({1, 1, 3, 0}));
  EXPECT_THAT(level.difference.download(), testing::IsSupersetOf({-1.0F, 0.0F, 1.0F}));
  EXPECT_FALSE(level.cubic_metres);
  EXPECT_THAT(refusal([&] { return cs::volume_over_rim(cloud, {.cell = 0}); }), HasSubstr("above 0"));
}

}  // namespace
}  // namespace library_test

#include <gmock/gmock.h>

#include "core/crs/systems.hpp"
#include "formats/join.hpp"
#include "pipeline/export.hpp"
#include "support/clouds.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"

namespace cloudsieve {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using enum ScalarType;

/// Where the equator meets the central meridian of a UTM zone: 3° east in zone 31, and 9° in zone 32.
Table on_the_equator(const char* crs) {
  Table table = table_of({{500'000, 0, 10}, {500'000, 0, 20}}, {int32, 0.01, 0});
  table.crs = parse_system(crs);
  return table;
}

class Reprojecting : public InEachMode {
 protected:
  struct Outcome {
    Table table;
    CoordinateSystem crs;
    std::vector<std::string> warnings;

    [[nodiscard]] double at(std::size_t point, std::size_t axis) const { return table.columns[axis].value(point); }
  };

  Outcome after(const Table& table, const std::vector<std::string>& texts) {
    Pipeline pipeline(engine(), table);
    pipeline.set_steps(steps(texts));
    return {take_snapshot(pipeline).table, pipeline.crs(), pipeline.stack().warnings()};
  }

  Engine& engine() { return engine_ ? *engine_ : engine_.emplace(GetParam(), Graphics::opengl); }

 private:
  std::optional<Engine> engine_;
};
RUN_IN_EACH_MODE(Reprojecting);

TEST_P(Reprojecting, MovesFromTheSystemThatReachesIt) {
  const Outcome own = after(on_the_equator("EPSG:32631"), {"reproject EPSG:4326"});
  EXPECT_NEAR(own.at(0, 0), 3, 1e-12);
  EXPECT_NEAR(own.at(0, 1), 0, 1e-12);
  EXPECT_EQ(own.at(1, 2), 20);
  EXPECT_EQ(own.crs.epsg(), 4326);
  EXPECT_THAT(own.warnings, IsEmpty());
  EXPECT_NEAR(after(on_the_equator("EPSG:32631"), {"crs EPSG:32632", "reproject 4326"}).at(0, 0), 9, 1e-12);
  EXPECT_THAT(error_of([&] { after(on_the_equator("EPSG:32631"), {"crs none", "reproject 4326"}); }),
              HasSubstr("declare it with --crs"));
}

TEST_P(Reprojecting, IntoTheSameSystemKeepsTheGrid) {
  const Outcome same = after(on_the_equator("+proj=utm +zone=31 +datum=WGS84"), {"reproject EPSG:32631"});
  EXPECT_EQ(same.table.columns[0].field.encoding.type, int32);
  EXPECT_EQ(same.crs.name(), "WGS 84 / UTM zone 31N");
}

TEST_P(Reprojecting, EachFileStartsFromItsOwnSystem) {
  std::vector files{on_the_equator("EPSG:32631"), on_the_equator("EPSG:32632"), on_the_equator("none")};
  const Table table = formats::join_files(files);
  const Outcome joined = after(table, {"translate 0,0,1", "reproject EPSG:4326"});
  for (std::size_t point = 0; point < 6; ++point) EXPECT_NEAR(joined.at(point, 0), point / 2 == 1 ? 9 : 3, 1e-12);
  EXPECT_THAT(joined.warnings, ElementsAre(HasSubstr("states no system")));
  EXPECT_NEAR(after(table, {"crs EPSG:32633", "reproject EPSG:4326"}).at(2, 0), 15, 1e-12);
  EXPECT_THAT(after(table, {"sor 1:2"}).warnings, ElementsAre(HasSubstr("different systems")));
}

TEST_P(Reprojecting, SaysWhenTheFilesHeightsStillDiffer) {
  std::vector files{on_the_equator("EPSG:26910+5703"), on_the_equator("EPSG:26910+6360")};
  const Table table = formats::join_files(files);
  EXPECT_THAT(after(table, {"reproject EPSG:26910"}).warnings, ElementsAre(HasSubstr("still differ")));
  const Outcome level = after(table, {"reproject EPSG:26910+5703"});
  EXPECT_EQ(level.at(0, 2), 10);
  EXPECT_NEAR(level.at(2, 2), 10 * 1200.0 / 3937, 1e-9);
  EXPECT_THAT(level.warnings, IsEmpty());
}

TEST_P(Reprojecting, AnImpossiblePointIsAnErrorUnlessItWasDropped) {
  Table table = table_of({{3, 0, 0}, {3, 999, 0}}, {float64});
  table.crs = parse_system("EPSG:4326");
  EXPECT_THAT(error_of([&] { after(table, {"reproject EPSG:32631"}); }), HasSubstr("the point 3, 999 cannot"));
  EXPECT_NEAR(after(table, {"range y::90", "reproject EPSG:32631"}).at(0, 0), 500'000, 1e-6);
}

TEST_P(Reprojecting, NeighbourStepsWarnOfDegreesAndOfMixedUnits) {
  EXPECT_THAT(after(on_the_equator("EPSG:32631"), {"reproject 4326", "voxel 1"}).warnings,
              ElementsAre(HasSubstr("--voxel measures distances, but x and y are degrees")));
  const Table mixed = on_the_equator("EPSG:2992+5703");
  EXPECT_THAT(after(mixed, {"radius 1:1"}).warnings, ElementsAre(HasSubstr("put --scale 1,1,3.28083989501 before")));
  EXPECT_THAT(after(mixed, {"range z:p5:", "scale 1,1,3.28083989501", "radius 1:1"}).warnings, IsEmpty());
}

}  // namespace
}  // namespace cloudsieve

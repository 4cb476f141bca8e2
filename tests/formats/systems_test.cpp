#include "core/crs/systems.hpp"

#include <cmath>
#include <numbers>

#include "core/crs/reprojection.hpp"
#include "core/crs/units.hpp"
#include "formats/expect.hpp"

namespace cloudsieve {
namespace {

using Position = std::array<double, 3>;

constexpr double us_foot = 1200.0 / 3937;

bool same(const char* a, const char* b) { return agree(parse_system(a), parse_system(b)); }

struct Scaled {
  CoordinateSystem crs;
  std::string warning;
};

Scaled scaled(const char* crs, double across, double up) {
  std::vector<std::string> warnings;
  const Matrix matrix{{{across, 0, 0, 0}, {0, across, 0, 0}, {0, 0, up, 0}}};
  return {moved_system(parse_system(crs), matrix, warnings), warnings.empty() ? "" : warnings[0]};
}

struct Moved {
  Position position;
  std::string warnings;
};

Moved reprojected(const char* from, const char* to, Position point) {
  const Reprojection way(parse_system(from), parse_system(to));
  std::string said;
  for (const std::string& warning : way.warnings()) said += warning;
  for (const std::string& warning : way.apply({{{point.data(), 1}, {&point[1], 1}, {&point[2], 1}}})) said += warning;
  return {point, said};
}

TEST(Systems, AreGivenInAnyOfProjsForms) {
  for (const char* text : {"EPSG:32631", "epsg:32631", " 32631\n", "WGS 84 / UTM zone 31N",
                           "urn:ogc:def:crs:EPSG::32631", "+proj=utm +zone=31 +datum=WGS84"}) {
    EXPECT_EQ(parse_system(text).epsg(), 32631) << text;
  }
  EXPECT_EQ(system_text(parse_system("EPSG:5698")), "EPSG:2154+5720");
  EXPECT_EQ(parse_system("None"), CoordinateSystem());
  EXPECT_TRUE(contains(error_of([] { parse_system("EPSG:1"); }), R"(PROJ knows no coordinate system "EPSG:1")"));
  EXPECT_TRUE(contains(error_of([] { parse_system("Amersfoo"); }), R"(no coordinate system is named "Amersfoo")"));
  EXPECT_TRUE(contains(error_of([] { parse_system("EPSG:5703"); }), "heights alone"));
}

TEST(Systems, AgreeByMeaning) {
  EXPECT_TRUE(same("EPSG:4326", "OGC:CRS84"));
  EXPECT_TRUE(same("EPSG:2154", "EPSG:2154+5720"));
  EXPECT_TRUE(same("EPSG:5698", "EPSG:2154+5720"));
  EXPECT_FALSE(same("EPSG:26910+5703", "EPSG:26910+5702"));
  EXPECT_FALSE(same("EPSG:26910+5703", "EPSG:26910+6360"));
  EXPECT_FALSE(same("EPSG:26910", "EPSG:32610"));
  EXPECT_FALSE(same("EPSG:4979", "EPSG:4326+5773"));
  const char* esri =
      R"(PROJCS["WGS_1984_UTM_Zone_31N",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,)"
      R"(298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],)"
      R"(PARAMETER["False_Easting",500000.0],PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",3.0],)"
      R"(PARAMETER["Scale_Factor",0.9996],PARAMETER["Latitude_Of_Origin",0.0],UNIT["Meter",1.0]])";
  EXPECT_TRUE(same(esri, "EPSG:32631"));
  EXPECT_FALSE(same(esri, "EPSG:32632"));
}

TEST(Units, ComeFromEitherVersionOfWkt) {
  const CoordinateSystem asked = parse_system("EPSG:2263+8228");
  ASSERT_TRUE(asked.wkt().starts_with("COMPOUNDCRS["));
  ASSERT_TRUE(plainest_wkt(asked).starts_with("COMPD_CS["));
  for (const std::string& wkt : {asked.wkt(), plainest_wkt(asked)}) {
    EXPECT_EQ(symbol_of(*stated_system(wkt).horizontal_unit()), "ftUS");
    EXPECT_EQ(symbol_of(*stated_system(wkt).vertical_unit()), "ft");
  }
}

TEST(Units, ADisplacementIsInOneUnit) {
  const Position way = displacement(parse_system("EPSG:2992+5703"), {0, 0, 0}, {3, 0, 4 * 0.3048});
  EXPECT_NEAR(std::hypot(way[0], way[1], way[2]), 5, 1e-12);
  EXPECT_NEAR(displacement(parse_system("EPSG:4326"), {0, 0, 0}, {1, 0, 0})[0], 6378137 * std::numbers::pi / 180, 1e-6);
  EXPECT_TRUE(contains(distortion(parse_system("EPSG:2992+5703")).value_or(""), "in ft but z is in m"));
  EXPECT_EQ(distortion(parse_system("EPSG:2992+6360")), std::nullopt);
}

TEST(Units, AScaleChangesThem) {
  EXPECT_EQ(system_text(scaled("EPSG:2992+8228", 0.3048, 0.3048).crs), "EPSG:2991+5703");
  EXPECT_EQ(system_text(scaled("EPSG:2263+5703", 1, 1 / us_foot).crs), "EPSG:2263+6360");
  EXPECT_EQ(scaled("EPSG:2263", us_foot, us_foot).warning, "");
  EXPECT_EQ(scaled("EPSG:2263", us_foot, us_foot).crs.epsg(), 32118);
  EXPECT_EQ(scaled("EPSG:2154", 1.0001, 1.0001).crs, parse_system("EPSG:2154"));

  // The wrong foot is 0.6 m off at this system's false easting.
  const Scaled wrong_foot = scaled("EPSG:2263", 0.3048, 0.3048);
  EXPECT_EQ(wrong_foot.crs.name(), "");
  EXPECT_EQ(wrong_foot.crs.horizontal_unit(), metre());
  EXPECT_TRUE(contains(wrong_foot.warning, "is 0.304800609601"));
  EXPECT_EQ(scaled("EPSG:2154", 2, 2).crs, CoordinateSystem());
  EXPECT_TRUE(contains(scaled("EPSG:2154", 2, 2).warning, "so it was dropped"));
}

TEST(Reprojection, TakesLongitudeFirstAndKeepsHeights) {
  // Lambert-93's origin, by its definition.
  const Moved origin = reprojected("EPSG:4171", "EPSG:2154", {3, 46.5, 123});
  EXPECT_NEAR(origin.position[0], 700'000, 1e-6);
  EXPECT_NEAR(origin.position[1], 6'600'000, 1e-6);
  EXPECT_EQ(origin.position[2], 123);
  EXPECT_EQ(origin.warnings, "");
  // This one lists northing first.
  EXPECT_NEAR(reprojected("EPSG:4258", "EPSG:3035", {10, 52, 0}).position[0], 4'321'000, 1e-6);
  EXPECT_NEAR(reprojected("EPSG:4979", "EPSG:4978", {90, 0, 10}).position[1], 6'378'147, 1e-6);
}

TEST(Reprojection, ChangesHeightsOnlyIfBothSystemsHaveThem) {
  const Position point{500'000, 5'000'000, 100};
  EXPECT_NEAR(reprojected("EPSG:26910+6360", "EPSG:26910+5703", point).position[2], 100 * us_foot, 1e-9);
  EXPECT_EQ(reprojected("EPSG:26910+6360", "EPSG:26911", point).position[2], 100);
  EXPECT_EQ(system_text(Reprojection(parse_system("EPSG:26910+6360"), parse_system("EPSG:26911")).result()),
            "EPSG:26911+6360");
  const Moved flat = reprojected("EPSG:26910", "EPSG:26911+6360", point);
  EXPECT_EQ(flat.position[2], 100);
  EXPECT_TRUE(contains(flat.warnings, "has no vertical part"));
  EXPECT_TRUE(contains(reprojected("EPSG:2992", "EPSG:26910", {636'000, 850'000, 0}).warnings, "still in ft"));
}

TEST(Reprojection, NamesWhatItLacks) {
  const Moved site = reprojected("+proj=longlat +ellps=bessel", "EPSG:4326", {10, 50, 0});
  EXPECT_TRUE(contains(site.warnings, "ballpark"));
  const Moved geoid = reprojected("EPSG:4979", "EPSG:4326+3855", {10, 50, 0});
  EXPECT_TRUE(contains(geoid.warnings, "us_nga_egm08_25.tif"));
  EXPECT_TRUE(contains(reprojected("EPSG:27700", "EPSG:4258", {400'000, 300'000, 0}).warnings, "OSTN15"));
  EXPECT_TRUE(contains(error_of([] { reprojected("EPSG:4326", "EPSG:2154", {700'000, 6'600'000, 0}); }),
                       "the point 700000, 6600000 cannot be reprojected"));
  EXPECT_TRUE(contains(error_of([] { reprojected("none", "EPSG:2154", {}); }), "declare it with --crs"));
}

}  // namespace
}  // namespace cloudsieve

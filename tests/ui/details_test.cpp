// The small things that a demanding user notices.

#include <gmock/gmock.h>

#include "support/program.hpp"
#include "ui/site.hpp"

namespace cloudsieve {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr Screen small{{1100, 720}};

/// Two slopes of 20 by 20 points, which rise by 0.25 a metre to the east, with a gap of 60 between them along y.
LasFile slopes(std::uint8_t code) {
  LasFile tile = empty_tile();
  for (int x = 0; x < 20; ++x) {
    for (int y = 0; y < 40; ++y) add_point(tile, {x, y < 20 ? y : y + 60, 0.25 * x}, y < 20 ? code : 65);
  }
  return tile;
}

class Details : public testing::Test {
 protected:
  Desktop open(const LasFile& tile, const std::string& flags = "") {
    return Desktop(fmt::format("{} {} --backend cpu", word(scratch_.write("tile.las", tile.bytes())), flags), small);
  }

  ScratchDir scratch_;
};

TEST_F(Details, EscClosesAnyMenuAndNothingBeneathIt) {
  Desktop desktop = open(slopes(2), "--range z:: --label-kept 6");
  const auto expect_closes = [&](const std::string& menu, const std::string& row) {
    desktop.click(menu);
    EXPECT_TRUE(desktop.shows(row)) << menu;
    desktop.send("key Escape");
    EXPECT_FALSE(desktop.shows(row)) << menu;
  };
  desktop.click("Distance");
  expect_closes("Recent", "choose The sample valley");
  expect_closes("Add step", "choose Voxels");
  expect_closes("colour", "choose intensity");
  expect_closes("step 1 menu", "choose Invert");
  desktop.click("step 1 Kept");
  expect_closes("other class", "choose class 7");
  EXPECT_EQ(desktop.text("Distance"), "on");

  desktop.send("key ctrl+s");
  expect_closes("fields", "field intensity");
  EXPECT_TRUE(desktop.shows("Save file"));
}

TEST_F(Details, ClassificationComesEarlyAndFieldsOfZerosLast) {
  Desktop desktop = open(slopes(2));
  for (const char* menu : {"colour", "Add step"}) {
    desktop.click(menu);
    const auto place = [&](const std::string& field) { return desktop.spot("choose " + field).y; };
    EXPECT_LT(place("classification"), place("x")) << menu;
    EXPECT_LT(place("z"), place("return_number")) << menu;
    EXPECT_LT(place("number_of_returns"), place("intensity")) << menu;
    desktop.send("key Escape");
  }
}

TEST_F(Details, ClassesShowTheirNumbersAndTheUsersOwnHaveColours) {
  Desktop desktop = open(slopes(64), "--class 64,65 --color class --view top --eye-dome 0");
  EXPECT_EQ(desktop.text("class 64 row"), "64 User-defined: 400");
  const Image window = desktop.screenshot(true);
  EXPECT_EQ(colour_at(window, desktop.spot_of(site + glm::dvec3(8, 8, 2))), class_colour(64));
  EXPECT_EQ(colour_at(window, desktop.spot_of(site + glm::dvec3(8, 88, 2))), class_colour(65));
  desktop.click(desktop.spot_of(site + glm::dvec3(8, 88, 2)));
  EXPECT_EQ(desktop.text("point classification"), "65 (User-defined)");
}

TEST_F(Details, AHistogramThatFlyersSqueezeCanZoom) {
  LasFile tile = slopes(2);
  add_point(tile, {5, 5, 900}, 1);
  add_point(tile, {5, 5, -300}, 1);
  Desktop desktop = open(tile);
  desktop.click("step 1 zoom in");
  double low = 0;
  double high = 0;
  std::string to;
  std::istringstream(desktop.text("step 1 span")) >> low >> to >> high;
  EXPECT_LE(low, 1000);
  EXPECT_GE(high, 1004.75);
  EXPECT_LT(high - low, 40);

  // Between the tenth and the eleventh of the twenty levels, which were a pixel wide in all.
  desktop.drag(desktop.spot("step 1 high handle"), desktop.spot("step 1", (1002.375 - low) / (high - low)));
  EXPECT_NEAR(std::stod(desktop.text("kept")), 401, 80);
  const std::string kept = desktop.text("kept");
  desktop.click("step 1 zoom out");
  EXPECT_FALSE(desktop.shows("step 1 span"));
  EXPECT_EQ(desktop.text("kept"), kept);
}

TEST_F(Details, BoxFieldsNameTheirAxesAndNumbersFit) {
  Desktop desktop = open(slopes(2), "--box 1000.123456789012,1000,1000,30,30,30,0");
  EXPECT_EQ(desktop.text("box"), "15.00 × 15.00 × 3.75");
  desktop.click("step 1 title");
  EXPECT_LT(desktop.spot("axis names").y, desktop.spot("step 1 Centre x").y);
  EXPECT_THAT(desktop.text("step 1 Centre x"), testing::MatchesRegex(R"(1000\.123[0-9]{0,3})"));
  desktop.type("step 1 Centre y", "5403001.25");
  EXPECT_EQ(desktop.text("step 1 Centre y"), "5403001.25");
}

TEST_F(Details, ASlabStartsWhereThereArePointsAndTilts) {
  LasFile tile = slopes(2);
  add_point(tile, {5, 900, 900}, 1);
  Desktop desktop = open(tile, "--view front");
  desktop.click("Slab");
  EXPECT_GE(std::stoi(desktop.text("kept")), 20);
  EXPECT_LT(std::stoi(desktop.text("kept")), 400);
  desktop.type("step 2 thickness", "0.3");
  desktop.type("step 2 tilt", "90");
  // A contour: one level of both slopes.
  EXPECT_EQ(desktop.text("box"), "0.00 × 99.00 × 0.00");
}

TEST_F(Details, DistanceGivesSlopeAndBearingAndAMissedClickSaysSo) {
  Desktop desktop = open(slopes(2), "--view top");
  desktop.click("Distance");
  desktop.click(desktop.spot_of(site + glm::dvec3(16, 16, 4)));
  desktop.click(desktop.spot_of(site + glm::dvec3(10, 50, 0)));
  EXPECT_THAT(desktop.text("notice"), HasSubstr("no point there"));
  desktop.click(desktop.spot_of(site + glm::dvec3(4, 0, 1)));
  EXPECT_FALSE(desktop.shows("notice"));
  // 12 to the west, 16 to the south and 3 down.
  EXPECT_EQ(desktop.text("measurement 1 Horizontal"), "20.00 m");
  EXPECT_EQ(desktop.text("measurement 1 Slope"), "-8.5° (-15.0%)");
  EXPECT_EQ(desktop.text("measurement 1 Bearing"), "216.9°");
}

TEST_F(Details, AFailedStepShowsNoNanAndNamesNoFlag) {
  Desktop desktop = open(slopes(1));
  const auto expect_plain = [&] {
    for (const auto& [name, widget] : desktop.widgets().items())
      EXPECT_THAT(widget["text"].get<std::string>(), Not(testing::ContainsRegex("nan|--[a-z]"))) << name;
  };
  for (const char* widget : {"Look", "Add step", "choose Height above ground"}) desktop.click(widget);
  EXPECT_THAT(desktop.text("notice"), HasSubstr(R"("Height above ground" needs ground)"));
  EXPECT_EQ(desktop.text("step 3 low hint"), "no limit");
  expect_plain();
  for (const char* widget : {"Add step", "choose Statistical outliers"}) desktop.click(widget);
  desktop.type("step 4 Neighbours", "many");
  EXPECT_THAT(desktop.text("notice"), testing::StartsWith("Statistical outliers: "));
  expect_plain();
  desktop.type("step 1 low", "2000");
  expect_plain();
}

TEST_F(Details, EveryStepThatSelectsOffersToLabel) {
  Desktop desktop = open(slopes(2),
                         "--range z:: --class 2 --crop 0,0,0,2000,2000,2000 --box 1000,1000,1000,99,99,99,0 "
                         "--slab 1000,1000,1000:0,1,0:50 --where 'x > 0' --voxel 0.1 --sor 8:9 --radius 3:1 --plane 1 "
                         "--cluster 3:1 --translate 1,0,0");
  for (int card = 1; card <= 12; ++card)
    EXPECT_EQ(desktop.shows(fmt::format("step {} Label", card)), card < 12) << card;
}

TEST_F(Details, ACardLabelsInsteadOfDroppingAndEverythingAfterItSeesThat) {
  Desktop desktop = open(slopes(2), "--range z::1002.4 --class 7 --invert");
  EXPECT_EQ(desktop.text("kept"), "400");
  desktop.click("step 1 Label");
  EXPECT_EQ(desktop.text("colour"), "classification");
  EXPECT_EQ(desktop.text("step 1 labelled"), "400");
  EXPECT_EQ(desktop.text("class 7 row"), "7 Low noise: 400");

  for (const char* widget : {"step 1 Rejected", "choose class 6", "step 1 Rejected from", "tick class 2"})
    desktop.click(widget);
  desktop.send("key Escape");
  EXPECT_EQ(desktop.text("step 1 Rejected count"), "200");
  EXPECT_EQ(desktop.text("class 6 row"), "6 Building: 200");
  EXPECT_EQ(desktop.text("kept"), "800");
  desktop.click("step 1 Kept");
  desktop.type("other class", "300");
  EXPECT_THAT(desktop.text("notice"), HasSubstr("not a class from 0 to 255"));
  desktop.type("other class", "70");
  EXPECT_EQ(desktop.text("class 70 row"), "70 User-defined: 400");

  const Values saved = values_of(load(desktop.save("Points…", "labelled.las")), "classification");
  for (const auto& [code, points] : {std::pair{70, 400}, {6, 200}, {65, 200}})
    EXPECT_EQ(std::ranges::count(saved, code), points) << code;
  desktop.click("step 1 Drop");
  EXPECT_EQ(desktop.text("kept"), "400");
  desktop.click("Undo");
  EXPECT_EQ(desktop.text("class 6 row"), "6 Building: 200");
}

}  // namespace
}  // namespace cloudsieve

#include <gmock/gmock.h>

#include "core/crs/systems.hpp"
#include "formats/fixtures.hpp"
#include "support/modes.hpp"
#include "support/program.hpp"
#include "ui/desktop.hpp"

namespace cloudsieve {
namespace {

using testing::HasSubstr;

/// Terraces 20 points wide: point i is at (i % 20, y + i / 20, i % 10).
std::string terraces(int points, int y) {
  std::string bytes;
  for (int i = 0; i < points; ++i) {
    const int row = y + i / 20;
    bytes += bytes_of(1.0F * (i % 20), 1.0F * row, 1.0F * (i % 10), 0.5F);
  }
  return bytes;
}

class LayerList : public InEachMode {
 protected:
  ScratchDir scratch_;
  std::filesystem::path south_ = scratch_.write("south.bin", terraces(400, 0));
  std::filesystem::path north_ = scratch_.write("north.bin", terraces(200, 30));
};
RUN_IN_EACH_MODE(LayerList);

TEST_P(LayerList, QuittingAsksAgainWhileAnotherLayerIsUnsaved) {
  Desktop desktop(fmt::format("{} --layer {} --backend {}", word(south_), word(north_), backend()));
  desktop.click("layer 1");
  desktop.type("step 1 low", "5");
  desktop.click("layer 2");
  desktop.click("Save");
  desktop.send("key Escape");
  EXPECT_FALSE(desktop.shows("choose Points…"));
  desktop.send("key ctrl+q");
  desktop.click("Save points…");
  desktop.click("Save file");
  EXPECT_TRUE(std::filesystem::exists(scratch_.path() / "north-sieved.bin"));
  EXPECT_TRUE(desktop.shows("unsaved"));
}

TEST_P(LayerList, EachLayerHasItsOwnStepsAndClosingOneIsUndoneWithoutItsFile) {
  Desktop desktop(fmt::format("{} --backend {}", word(south_), backend()));
  desktop.type("step 1 low", "5");
  EXPECT_FALSE(desktop.shows("layer 1"));
  std::filesystem::remove(south_);
  for (const char* widget : {"Open", "file north.bin", "As a new layer"}) desktop.click(widget);
  EXPECT_EQ(desktop.text("name"), "north.bin");
  desktop.type("step 1 high", "1");
  EXPECT_EQ(desktop.text("layer 1 kept"), "200");
  EXPECT_EQ(desktop.text("layer 2 kept"), "40");
  desktop.click("layer 1");
  EXPECT_EQ(desktop.text("step 1 low"), "5");
  EXPECT_EQ(desktop.text("step 1 high"), "");

  const Image both = desktop.screenshot();
  desktop.click("layer 2 shown");
  EXPECT_FALSE(compare(desktop.screenshot(), both).matches());
  desktop.click("layer 2 shown");
  desktop.click("layer 1 close");
  EXPECT_EQ(desktop.text("kept"), "40");
  desktop.click("Undo");
  desktop.click("layer 1");
  EXPECT_EQ(compare(desktop.screenshot(), both).pixels, 0);
  desktop.click("Undo");
  desktop.click("Undo");
  EXPECT_FALSE(desktop.shows("layer 2"));
  EXPECT_EQ(desktop.text("kept"), "200");
}

TEST_P(LayerList, AShiftedLayerIsMeasuredAndSavedWhereItIsDrawn) {
  Desktop desktop(
      fmt::format("{} --layer {} --range z::0 --view top --backend {}", word(south_), word(north_), backend()));
  desktop.click("Distance");
  desktop.click(desktop.spot_of({10, 19, 0}));
  desktop.click(desktop.spot_of({10, 31, 0}));
  EXPECT_THAT(desktop.text("measurement 1 Distance"), testing::StartsWith("12.000"));
  desktop.send("key Escape");
  desktop.click("layer 2");
  desktop.click("layer 2 menu");
  desktop.type("layer Shift z", "5");
  desktop.click("tint violet");
  desktop.click(desktop.spot("status", 0.6));
  EXPECT_THAT(desktop.text("measurement 1 Distance"), testing::StartsWith("13.000"));
  EXPECT_EQ(values_of(load(desktop.save("Points…", "north.ply")), "z"), Values(20, 5));

  const Image before = desktop.screenshot();
  const auto session = desktop.save("Session…", "both.json");
  desktop.drop({session});
  desktop.click("layer 2");
  EXPECT_THAT(desktop.text("measurement 1 Distance"), testing::StartsWith("13.000"));
  EXPECT_TRUE(compare(desktop.screenshot(), before).matches());
}

TEST_P(LayerList, ALayerThatFailsLeavesTheOthers) {
  scratch_.write("cut.ply", "ply\nformat ascii 1.0\nelement vertex 9\n");
  Desktop desktop(fmt::format("{} --layer {} --backend {}", word(south_), word(north_), backend()));
  for (const char* widget : {"Add a layer", "file cut.ply", "Add file"}) desktop.click(widget);
  EXPECT_THAT(desktop.text("notice"), HasSubstr("cut.ply: "));
  EXPECT_EQ(desktop.text("layer 2 kept"), "200");
  EXPECT_FALSE(desktop.shows("layer 3"));
}

/// Ten points in a row, from (east, north). LasFile's offset is 1000, and every fifth point is withheld if `withholds`.
std::string row_in(const char* system, double east, double north, bool withholds = false) {
  LasFile file{.minor = 4, .format = 6, .vlrs = {las_vlr("LASF_Projection", 2112, parse_system(system).wkt())}};
  const auto stored = [&](double value) { return static_cast<std::int32_t>(std::lround((value - 1000) / file.scale)); };
  for (int i = 0; i < 10; ++i) {
    const std::uint8_t flags = withholds && i % 5 == 0 ? 4 : 0;
    file.add(bytes_of(stored(east + i), stored(north), i, std::uint16_t{0}, std::uint8_t{0x11}, flags));
  }
  return file.bytes();
}

TEST(Offers, LayersAndFilesInOtherSystemsAreReprojected) {
  // A zone's southern half is its northern with 10,000 km added to the northings.
  const ScratchDir scratch;
  const auto north = scratch.write("north.las", row_in("EPSG:32632", 500'000, 10));
  const auto south = scratch.write("south.las", row_in("EPSG:32732", 500'000, 9'999'990));
  for (const char* between : {"--layer", ""}) {
    Desktop desktop(fmt::format("{} {} {} --backend cpu", word(north), between, word(south)));
    EXPECT_THAT(desktop.text("notice"), HasSubstr("UTM zone 32S"));
    desktop.click("Reproject");
    EXPECT_NEAR(desktop.camera().target.y, 0, 10);
    EXPECT_LT(desktop.camera().distance, 100);
    if (desktop.shows("layer 2")) desktop.click("layer 2");
    EXPECT_EQ(desktop.text("crs"), "WGS 84 / UTM zone 32N");
    EXPECT_THAT(values_of(load(desktop.save("Points…", "moved.ply")), "y"),
                testing::Contains(testing::DoubleNear(-10, 1e-3)).Times(10));
  }
  const Outcome drawn = run_program(
      fmt::format("render {} --layer {} --size 64x64 -o {}", word(north), word(south), word(scratch.path() / "a.png")));
  EXPECT_THAT(drawn.error, HasSubstr("--reproject EPSG:32632"));
}

TEST(Offers, GuessedColumnsAreShownAndNamed) {
  // A row and a column of the scanner's grid, and then the position.
  std::string rows;
  for (int i = 0; i < 12; ++i) rows += fmt::format("{} {} {}.5 {}.25 {}.125\n", i / 4, i % 4, i, 2 * i, 3 * i);
  const ScratchDir scratch;
  Desktop desktop(word(scratch.write("scan.xyz", rows)) + " --backend cpu");
  desktop.click("Name the columns…");
  EXPECT_EQ(desktop.text("cell 2 4"), "2.25");
  for (const char* widget : {"column 5", "choose x", "column 4", "choose y", "column 3", "choose z", "column 1",
                             "choose Leave it out", "column 2"})
    desktop.click(widget);
  desktop.type("column name", "ring");
  desktop.click("Read it so");
  EXPECT_EQ(desktop.text("box"), "33.000 × 22.000 × 11.000");
  EXPECT_FALSE(desktop.shows("notice"));
  EXPECT_EQ(values_of(load(desktop.save("Points…", "a.ply")), "ring"), (Values{0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3}));
}

TEST(Offers, AFileThatFailsForWantOfNamesOpensOnceItHasThem) {
  const ScratchDir scratch;
  Desktop desktop(word(scratch.write("a.csv", "along,across,up\n0,0,0\n1,2,3\n")) + " --columns a,b,c --backend cpu");
  EXPECT_FALSE(desktop.shows("kept"));
  for (const char* widget :
       {"Name the columns…", "column 1", "choose y", "column 2", "choose x", "column 3", "choose z", "Read it so"})
    desktop.click(widget);
  EXPECT_EQ(desktop.text("box"), "2.0000 × 1.0000 × 3.0000");
}

TEST(Labels, TheScanAngleSaysThatItIsInSteps) {
  const ScratchDir scratch;
  Desktop desktop(word(scratch.write("a.las", row_in("EPSG:32632", 500'000, 10))) + " --backend cpu");
  for (const char* widget : {"Add step", "choose scan_angle (0.006°)"}) desktop.click(widget);
  EXPECT_EQ(desktop.text("step 2 title"), "scan_angle (0.006°)");
  desktop.click(desktop.spot_of({500'004, 10, 1000.04}));
  EXPECT_EQ(desktop.text("point scan_angle (0.006°)"), "0");
}

TEST(Offers, WithheldPointsAreCountedAndLeftOut) {
  const ScratchDir scratch;
  Desktop desktop(word(scratch.write("a.las", row_in("EPSG:32632", 500'000, 10, true))) + " --backend cpu");
  EXPECT_THAT(desktop.text("notice"), HasSubstr("2 points are flagged as withheld"));
  EXPECT_EQ(desktop.text("kept"), "10");
  desktop.click("Leave them out");
  EXPECT_EQ(desktop.text("kept"), "8");
  desktop.drop({desktop.save("Session…", "a.json")});
  EXPECT_FALSE(desktop.shows("Leave them out"));
}

}  // namespace
}  // namespace cloudsieve

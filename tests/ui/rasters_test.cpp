#include <gmock/gmock.h>

#include "support/modes.hpp"
#include "support/program.hpp"
#include "ui/desktop.hpp"

namespace cloudsieve {
namespace {

using testing::HasSubstr;

/// Four points to each of 40 by 40 cells of flat ground, with a block on the cells from 10 to 20 each way.
std::string yard(int block, int block_class) {
  std::string text = "x,y,z,intensity,classification\n";
  for (int row = 0; row < 80; ++row) {
    for (int column = 0; column < 80; ++column) {
      const bool is_block = row / 20 == 1 && column / 20 == 1;
      text += fmt::format("{},{},{},{},{}\n", 0.25 + 0.5 * column, 0.25 + 0.5 * row, is_block ? 10 + block : 10, column,
                          is_block ? block_class : 2);
    }
  }
  return text;
}

class Deliverables : public InEachMode {
 protected:
  /// Runs the command that the window has copied, in the scratch folder.
  [[nodiscard]] std::string run_copied(const Desktop& desktop, const std::string& more = "") const {
    const std::string command = desktop.text("clipboard").substr(std::string_view("cloudsieve").size());
    const Outcome outcome = run_shell(fmt::format("cd {} && {}{} {}", word(scratch_.path()), program(), command, more));
    EXPECT_EQ(outcome.status, 0) << outcome.error;
    return outcome.out;
  }

  ScratchDir scratch_;
  std::filesystem::path after_ = scratch_.write("after.csv", yard(3, 6));
};
RUN_IN_EACH_MODE(Deliverables);

TEST_P(Deliverables, EachRasterIsTheFileThatItsCommandWrites) {
  const auto noisy = scratch_.write("noisy.csv", yard(3, 6) + "44,20,15,0,18\n");
  Desktop desktop(fmt::format("{} --crs EPSG:2154 --backend {}", word(noisy), backend()));
  for (const auto& [product, name, range] : {std::tuple{"Terrain", "terrain", "10 m to 10 m"},
                                             {"Surface", "surface", "10.00 m to 13.00 m"},
                                             {"Canopy height", "canopy", "0.00 m to 3.00 m"},
                                             {"Density", "density", "4 per m² to 4 per m²"},
                                             {"Intensity", "intensity", "0.5 to 78.5"}}) {
    desktop.click("Save");
    desktop.click("choose Raster…");
    desktop.click(fmt::format("raster {}", product));
    if (desktop.shows("Measure it")) desktop.click("Measure it");
    EXPECT_EQ(desktop.text("raster size"), "40 × 40");
    EXPECT_EQ(desktop.text("raster range"), range);
    desktop.click(desktop.spot("raster cell slider", 0));
    EXPECT_EQ(desktop.text("raster size"), "80 × 80");
    desktop.click("Copy as a command");
    desktop.click("Save file");
    const auto file = scratch_.path() / fmt::format("noisy-{}.tif", name);
    const std::string saved = read_bytes(file);
    EXPECT_THAT(run_copied(desktop, "--force"), HasSubstr("80 by 80 cells, of which 6,400 have a value"));
    EXPECT_TRUE(read_bytes(file) == saved) << product;
  }
  EXPECT_EQ(desktop.text("kept"), "6,401");
}

TEST_P(Deliverables, ARasterThatCannotBeMadeSaysWhyAndWritesNothing) {
  Desktop desktop(fmt::format("{} --set classification=1 --backend {}", word(after_), backend()));
  desktop.click("Save");
  desktop.click("choose Raster…");
  EXPECT_THAT(desktop.text("raster problem"), HasSubstr("class 2"));
  desktop.click("Find the ground");
  EXPECT_EQ(desktop.text("raster size"), "40 × 40");
  desktop.type("raster cell", "1e-6");
  EXPECT_THAT(desktop.text("raster problem"), testing::AllOf(HasSubstr("too many"), testing::Not(HasSubstr("--"))));
  desktop.click("Save file");
  EXPECT_FALSE(std::filesystem::exists(scratch_.path() / "after-terrain.tif"));
}

TEST_P(Deliverables, AVolumeFollowsItsOutlineAndComesBackFromASessionAndACommand) {
  const auto before = scratch_.write("before.csv", yard(1, 2));
  std::filesystem::path session = scratch_.path() / "yard.json";
  {
    Desktop desktop(fmt::format("{0} --crs EPSG:2154 --layer {1} --crs EPSG:2154 --view top --backend {2}",
                                word(after_), word(before), backend()));
    desktop.click("layer 1");
    desktop.click("Volume");
    for (const glm::dvec2 corner : {glm::dvec2(5, 5), {25, 5}, {25, 25}, {5, 25}, {5, 5}})
      desktop.click(desktop.spot_of({corner, 10}));
    EXPECT_EQ(desktop.text("volume Cut"), "300.00 m³");
    EXPECT_EQ(desktop.text("volume Area"), "400.00 m²");

    const auto redness = [&](glm::dvec3 place) {
      const Image window = desktop.screenshot(true);
      const Spot spot = desktop.spot_of(place);
      const std::size_t at = 3 * static_cast<std::size_t>(spot.y * window.size.width + spot.x);
      return window.rgb[at] - window.rgb[at + 2];
    };
    desktop.click("3D");
    EXPECT_GT(redness({13, 12, 13}), 100);
    EXPECT_NEAR(redness({22, 7, 10}), 0, 10);
    desktop.click("Top");

    desktop.click("volume base Level");
    EXPECT_EQ(desktop.text("volume level"), "10");
    desktop.move(desktop.spot("volume corner 3"));
    desktop.send("mousedown 1");
    desktop.move(desktop.spot_of({25, 45, 10}));
    EXPECT_NE(desktop.text("volume Area"), "400.00 m²");
    desktop.send("mouseup 1");
    desktop.send("key ctrl+z");
    EXPECT_EQ(desktop.text("volume Area"), "400.00 m²");
    desktop.drag(desktop.spot("volume middle 1"), desktop.spot_of({5, 15, 10}));
    EXPECT_EQ(desktop.text("volume Cut"), "150.00 m³");
    EXPECT_EQ(desktop.text("volume No data"), "100.00 m²");

    desktop.click("volume base Layer");
    EXPECT_EQ(desktop.text("volume Cut"), "100.00 m³");
    desktop.click("volume copy");
    EXPECT_THAT(run_copied(desktop, "-o again.tif --csv again.csv"), HasSubstr("100.00 m³"));
    for (const auto& [button, name, again] :
         {std::tuple{"GeoTIFF…", "after-difference.tif", "again.tif"}, {"CSV…", "after-volumes.csv", "again.csv"}}) {
      desktop.click(button);
      desktop.click("Save file");
      EXPECT_EQ(read_bytes(scratch_.path() / name), read_bytes(scratch_.path() / again));
    }
    std::filesystem::copy_file(desktop.save("Session…", "yard.json"), session);
  }
  Desktop desktop(fmt::format("{} --backend {}", word(session), backend()));
  desktop.click("layer 1");
  desktop.send("key v");
  EXPECT_EQ(desktop.text("volume Cut"), "100.00 m³");
  desktop.click("volume delete");
  EXPECT_FALSE(desktop.shows("volume Cut"));
  desktop.click("Undo");
  EXPECT_EQ(desktop.text("volume Cut"), "100.00 m³");
}

}  // namespace
}  // namespace cloudsieve

// Clouds that do not fit in memory, and tiles.

#include <gmock/gmock.h>

#include "formats/fixtures.hpp"
#include "support/clouds.hpp"
#include "support/modes.hpp"
#include "support/program.hpp"
#include "ui/desktop.hpp"

namespace cloudsieve {
namespace {

using testing::HasSubstr;

class Large : public InEachMode {
 protected:
  /// A point at every whole x and y, in so many columns from `west` on.
  std::filesystem::path write_grid(const std::string& name, int west, int columns, int rows) {
    std::vector<Point> points;
    for (int x = west; x < west + columns; ++x) {
      for (int y = 0; y < rows; ++y) points.push_back({1.0 * x, 1.0 * y, 0.01 * (x % 10)});
    }
    write_cloud(table_of(points, {ScalarType::int32, 0.01, 0}), Selection(points.size(), 0xFF), scratch_.path() / name);
    return scratch_.path() / name;
  }

  ScratchDir scratch_;
};
RUN_IN_EACH_MODE(Large);

TEST_P(Large, DetailFollowsTheCameraAndSaveTakesEverything) {
  const auto file = write_grid("all.copc.laz", 0, 800, 800);
  Desktop desktop(fmt::format("{} --view top --backend {}", word(file), backend()), {}, "CLOUDSIEVE_CAPACITY=2e5");
  EXPECT_EQ(desktop.text("subset"), "640,000");
  EXPECT_EQ(desktop.text("detail"), "Zoom in for full density");
  desktop.type("step 1 low", "0.05");
  desktop.move(desktop.spot_of({600, 200, 0}));
  for (int turns = 0; turns < 10 && desktop.text("detail") != "The view is at full density"; ++turns)
    desktop.send("click --repeat 4 4");
  EXPECT_EQ(desktop.text("detail"), "The view is at full density");
  EXPECT_EQ(desktop.text("step 1 low"), "0.05");
  EXPECT_EQ(load(desktop.save("Points…", "all.laz")).size, 320'000);

  desktop.click("Apply");
  EXPECT_THAT(desktop.text("detail"), HasSubstr("Undo Apply"));
}

TEST_P(Large, EachTileIsSavedUnderItsOwnNameWithNeighboursFromTheOthers) {
  const auto west = write_grid("west.laz", 0, 10, 10);
  const auto east = write_grid("east.las", 10, 20, 10);
  Desktop desktop(fmt::format("{} {} --radius 1.1:4 --backend {}", word(west), word(east), backend()));
  for (const char* widget : {"Save", "choose Points…", "tiles Each under its own name", "Save file"})
    desktop.click(widget);
  // Only the rim of both together goes.
  EXPECT_EQ(load(scratch_.path() / "west-sieved/west.laz").size, 9 * 8);
  EXPECT_EQ(load(scratch_.path() / "west-sieved/east.laz").size, 19 * 8);
}

TEST_P(Large, ASessionThatNamesAnAddressAsksFirst) {
  Desktop desktop(fmt::format("sample:100 --backend {}", backend()));
  desktop.drop(
      {scratch_.write("far.json", R"({"cloudsieve_session": 1, "files": [{"path": "http://127.0.0.1:1/a.laz"}]})")});
  EXPECT_THAT(desktop.text("notice"), HasSubstr("would open http://127.0.0.1:1/a.laz"));
  EXPECT_TRUE(desktop.shows("Open it"));
  EXPECT_EQ(desktop.text("kept"), "100");
}

}  // namespace
}  // namespace cloudsieve

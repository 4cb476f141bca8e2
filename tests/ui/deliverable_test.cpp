// From a raw tile to what a surveyor hands over.

#include <gmock/gmock.h>

#include "support/modes.hpp"
#include "support/program.hpp"
#include "ui/profile_driver.hpp"

namespace cloudsieve {
namespace {

constexpr glm::dvec3 corner{500'000, 5'400'000, 0};

double ground_at(double x) { return 100 + 0.05 * x; }

/// A slope of 60 by 40 points a metre apart, with their true classes. It has a house of 80 points and 4 strays, and
/// two rises of 15 points that are too low for a ground filter to see: a flower bed, and behind it a bank of earth.
std::string surveyed_tile() {
  std::string text = "x,y,z,classification\n";
  const auto add = [&](int x, int y, double height, int code) {
    text += fmt::format("{},{},{:.2f},{}\n", corner.x + x, corner.y + y, ground_at(x) + height, code);
  };
  for (int y = 0; y < 40; ++y) {
    for (int x = 0; x < 60; ++x) {
      if (x >= 40 && x < 50 && y >= 20 && y < 28) {
        add(x, y, 6, 1);
      } else if (x >= 12 && x < 17 && (y / 3 == 3 || y / 3 == 5)) {
        add(x, y, 0.4, y / 3 == 3 ? 3 : 2);
      } else {
        add(x, y, 0, 2);
      }
    }
  }
  for (const int x : {5, 20, 35, 55}) add(x, 34, x == 20 ? -15 : 15, 7);
  return text;
}

class Deliverable : public InEachMode {
 protected:
  /// Runs a command of the program that writes a file of this name.
  std::filesystem::path made(const std::string& command, const std::string& name) const {
    const Outcome outcome = run_program(fmt::format("{} -o {}", command, word(scratch_.path() / name)));
    EXPECT_EQ(outcome.status, 0) << outcome.error;
    return scratch_.path() / name;
  }

  static bool are_same(const std::filesystem::path& a, const std::filesystem::path& b) {
    return !read_bytes(a).empty() && read_bytes(a) == read_bytes(b);
  }

  ScratchDir scratch_;
};
RUN_IN_EACH_MODE(Deliverable);

TEST_P(Deliverable, ARawTileIsClassifiedAndGriddedByMouseAndItsRecipeGivesTheSameFiles) {
  const std::string truth =
      word(made("filter --crs EPSG:25832 " + word(scratch_.write("truth.csv", surveyed_tile())), "truth.laz"));
  const std::string tile = word(made("filter --set classification=0 " + truth, "tile.laz"));
  Desktop desktop(fmt::format("{} --backend {}", tile, backend()), {{1000, 700}});

  for (const char* widget : {"step 1 remove", "Add step", "choose Statistical outliers", "step 1 Label"})
    desktop.click(widget);
  EXPECT_EQ(desktop.text("step 1 labelled"), "4");
  for (const char* widget : {"Add step", "choose Ground"}) desktop.click(widget);
  EXPECT_EQ(desktop.text("step 2 Found count"), "2,320");

  // The section takes in three rows of points, and so the bed but not the bank.
  lay_out_section(desktop, corner + glm::dvec3(5, 10, 100), corner + glm::dvec3(25, 10, 101));
  desktop.type("section thickness", "3");
  for (const char* widget : {"stroke class", "choose class 3", "Above"}) desktop.click(widget);
  trace_in_profile(desktop, {{3, ground_at(8) + 0.2}, {15, ground_at(20) + 0.2}});
  EXPECT_EQ(desktop.text("step 3 strokes"), "strokes: 1");

  const auto points = desktop.save("Points…", "classified.laz");
  const auto terrain = desktop.save("Raster…", "terrain.tif");
  const std::string recipe = "--recipe " + word(desktop.save("Recipe…", "job.json"));
  for (const char* widget : {"Save", "choose Raster…"}) desktop.click(widget);
  const std::string gridding =
      fmt::format("--class 2 --cell {} --fill {}", desktop.text("raster cell"), desktop.text("raster fill"));

  EXPECT_TRUE(are_same(points, made("filter " + truth, "true.laz")));
  EXPECT_TRUE(are_same(terrain, made(fmt::format("raster {} {}", truth, gridding), "true.tif")));
  EXPECT_TRUE(are_same(points, made(fmt::format("filter {} {}", tile, recipe), "again.laz")));
  EXPECT_TRUE(are_same(terrain, made(fmt::format("raster {} {} {}", tile, recipe, gridding), "again.tif")));

  const std::string shipped = word(source_dir() / "assets/recipes/classify-ground.json");
  const Outcome unfixed = run_program(fmt::format("info {} --recipe {} --json", tile, shipped));
  EXPECT_EQ(nlohmann::json::parse(unfixed.out)["classes"].dump(), R"({"1":80,"2":2320,"7":4})");
}

}  // namespace
}  // namespace cloudsieve

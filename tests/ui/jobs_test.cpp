// The four jobs of docs/viewer.md, on small pipelines whose answers follow from their geometry.

#include <gmock/gmock.h>

#include <fstream>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "core/text.hpp"
#include "formats/fixtures.hpp"
#include "render/palette.hpp"
#include "support/modes.hpp"
#include "support/program.hpp"
#include "ui/site.hpp"

namespace cloudsieve {
namespace {

using testing::Each;
using testing::HasSubstr;

bool has_colour_near_corner(const Image& image, Rgba colour) {
  for (int y = image.size.height * 4 / 5; y < image.size.height; ++y) {
    for (int x = image.size.width * 3 / 4; x < image.size.width; ++x) {
      if (colour_at(image, {x, y}) == colour) return true;
    }
  }
  return false;
}

class Job : public InEachMode {
 protected:
  static Desktop open() { return Desktop("sample:2000 --backend " + backend()); }

  static void add(Desktop& desktop, const std::string& title) {
    desktop.click("Add step");
    desktop.click("choose " + title);
  }

  static glm::dvec3 vector_in(const Desktop& desktop, const std::string& row) {
    const auto number = [&](const char* axis) { return std::stod(desktop.text(row + axis)); };
    return {number(" x"), number(" y"), number(" z")};
  }
};
RUN_IN_EACH_MODE(Job);

TEST_P(Job, CleanAnAerialTile) {
  // Ground of 60 by 40 points, six strays above it, and five birds far above those.
  LasFile tile = empty_tile();
  for (int x = 0; x < 60; ++x) {
    for (int y = 0; y < 40; ++y) add_point(tile, {x, y, 0.05 * x}, 2);
  }
  for (int i = 0; i < 6; ++i) add_point(tile, {5 + 10 * i, 20, 15}, 1);
  for (int i = 0; i < 5; ++i) add_point(tile, {30 + 0.1 * i, 20, 50}, 1);
  Desktop desktop = open();
  const auto laz = desktop.folder() / "tile 7.laz";
  std::ofstream(laz) << save(load("tile.las", tile.bytes()), "tile.laz").bytes;

  desktop.drop({laz});
  EXPECT_EQ(desktop.text("name"), "tile 7.laz");
  EXPECT_EQ(desktop.text("crs"), "ETRS89 / UTM zone 32N");
  EXPECT_EQ(desktop.text("colour"), "z");
  const Spot bottom = desktop.spot_of(site);
  const Spot top = desktop.spot_of(site + glm::dvec3(59, 39, 50));
  EXPECT_LT(bottom.y, desktop.spot("picture", 0, 1).y);
  EXPECT_GT(top.y, desktop.spot("picture", 0, 0).y);
  EXPECT_GT(bottom.y - top.y, 600);

  desktop.drag(desktop.spot("step 1 high handle"), desktop.spot("step 1"));
  EXPECT_EQ(desktop.text("kept"), "2,406");
  add(desktop, "Statistical outliers");
  desktop.drag(desktop.spot("step 2 high handle"), desktop.spot("step 2", 0.8));
  EXPECT_NEAR(std::stod(desktop.text("step 2 Deviations")), 4.7, 0.5);
  EXPECT_EQ(desktop.text("kept"), "2,400");
  const Image window = desktop.screenshot(true);
  EXPECT_EQ(colour_at(window, desktop.spot_of(site + glm::dvec3(25, 20, 15))), rejected_colour);
  EXPECT_NE(colour_at(window, desktop.spot_of(site + glm::dvec3(30, 20, 50))), rejected_colour);

  for (const char* row : {"choose Points…", "choose Recipe…"}) {
    for (const char* widget : {"Save", row, "Save file"}) desktop.click(widget);
  }
  const Table saved = load(desktop.folder() / "tile 7-sieved.laz");
  EXPECT_EQ(values_of(saved, "classification"), Values(2400, 2));
  EXPECT_EQ(saved.crs.name(), "ETRS89 / UTM zone 32N");
  EXPECT_THAT(
      run_program(fmt::format("info --json {} --recipe {}", word(laz), word(desktop.folder() / "tile 7-recipe.json")))
          .out,
      HasSubstr(R"("kept":2400,)"));
  EXPECT_EQ(desktop.quit(), 0);
}

TEST_P(Job, ReadASection) {
  // A slope of 60 by 41 points in two tiles. Along y = 10 run a hedge 3 above it, a wire at 12, and noise at 30.
  Desktop desktop = open();
  for (const int start : {0, 30}) {
    LasFile tile = empty_tile();
    for (int x = start; x < start + 30; ++x) {
      for (int y = 0; y <= 40; ++y) add_point(tile, {x, y, 0.2 * x}, 2);
      for (const auto& [height, code] : {std::pair{3, 5}, {12, 14}, {30, 1}})
        add_point(tile, {x, 10, 0.2 * x + height}, code);
    }
    std::ofstream(desktop.folder() / (start == 0 ? "west.las" : "east.las")) << tile.bytes();
  }
  desktop.click("Open");
  desktop.click("file east.las");
  desktop.send("keydown ctrl");
  desktop.click("file west.las");
  desktop.send("keyup ctrl");
  desktop.click("Open 2 files");
  EXPECT_EQ(desktop.text("kept"), "2,640");
  desktop.click("cloud 1");
  EXPECT_EQ(desktop.text("box"), "29.00 × 40.00 × 35.80");
  desktop.click("cloud 1");

  desktop.click("step 1 remove");
  add(desktop, "Classes");
  EXPECT_EQ(desktop.text("class 2 row"), "2 Ground: 2,460");
  EXPECT_EQ(desktop.text("class 14 row"), "14 Wire conductor: 60");
  desktop.click("class 5");
  EXPECT_EQ(desktop.text("kept"), "2,580");
  add(desktop, "Height above ground");
  desktop.drag(desktop.spot("step 3 high handle"), desktop.spot("step 3", 0.7));
  EXPECT_EQ(desktop.text("kept"), "2,520");

  desktop.click("Slab");
  desktop.type("step 4 thickness", "1.4");
  // The handle is on the slab's top edge, as high as the cloud goes.
  desktop.drag(desktop.spot("handle slide"), desktop.spot_of(site + glm::dvec3(29.5, 10, 41.8)));
  EXPECT_NEAR(std::stod(desktop.text("step 4 position")), -10, 0.2);
  EXPECT_EQ(desktop.text("kept"), "120");
  desktop.click("View side-on");
  EXPECT_NEAR(desktop.camera().forward().y, 1, 1e-12);
  desktop.click("Distance");
  desktop.click(desktop.spot_of(site + glm::dvec3(35, 10, 19)));
  desktop.click(desktop.spot_of(site + glm::dvec3(40, 10, 8)));
  EXPECT_EQ(desktop.text("measurement 1 Vertical"), "11.00 m");
  EXPECT_EQ(desktop.text("measurement 1 Horizontal"), "5.00 m");
  EXPECT_EQ(desktop.text("measurement 1 Distance"), "12.08 m");

  const Table slab = load(desktop.save("Points…", "section.csv"));
  EXPECT_EQ(values_of(slab, "y"), Values(120, 1010));
  EXPECT_EQ(std::ranges::count(values_of(slab, "classification"), 14), 60);
  const auto picture = desktop.save("Picture…", "section.png");
  const Image image = read_png(picture);
  EXPECT_TRUE(has_colour_near_corner(image, class_colour(14)));
  EXPECT_FALSE(has_colour_near_corner(image, class_colour(5)));
  const Outcome rendered = run_program(
      fmt::format("render {} --size {}x{} -o {} --reference {}", word(desktop.save("Session…", "section.json")),
                  image.size.width, image.size.height, word(desktop.folder() / "again.png"), word(picture)));
  EXPECT_EQ(rendered.status, 0) << rendered.error;
}

TEST_P(Job, TuneARobotsPreprocessing) {
  // Ground with four points to each square metre, a vehicle, two strays, and a pole that grows by a metre a frame.
  Desktop desktop = open();
  std::filesystem::create_directory(desktop.folder() / "drive");
  for (int frame = 0; frame < 12; ++frame) {
    std::string bytes = bytes_of(6.5F, -6.5F, 4.5F, 0.0F, -6.5F, 6.5F, 5.5F, 0.0F);
    for (int x = -30; x < 30; ++x) {
      for (int y = -30; y < 30; ++y) bytes += bytes_of(0.5F * x + 0.25F, 0.5F * y + 0.25F, -1.5F, 0.5F);
    }
    for (int i = 0; i < 20; ++i) bytes += bytes_of(0.1F * i - 1, 0.5F, -0.5F, 1.0F);
    for (int i = 0; i < 2 * (frame + 2); ++i) bytes += bytes_of(7.5F, 7.5F, 0.5F * i + 0.25F, 0.25F);
    std::ofstream(desktop.folder() / fmt::format("drive/scan{}.bin", frame)) << bytes;
  }
  std::ofstream(desktop.folder() / "drive/times.txt") << "0.0\n0.1\n";
  for (const char* widget : {"Open", "file drive", "Open folder", "step 1 remove", "Crop"}) desktop.click(widget);
  EXPECT_EQ(desktop.text("frame"), "1 / 12");

  desktop.click("Top");
  for (const auto& [handle, x, y] : {std::tuple{"-x", -10, 0}, {"+x", 10, 0}, {"-y", 0, -10}, {"+y", 0, 10}})
    desktop.drag(desktop.spot(std::string("handle ") + handle), desktop.spot_of({x, y, 0}));
  desktop.type("step 1 To z", "20");
  EXPECT_EQ(desktop.text("kept"), "1,626");
  add(desktop, "Cut out the vehicle");
  EXPECT_EQ(desktop.text("kept"), "1,506");
  add(desktop, "Voxels");
  desktop.type("step 3 size", "1");
  add(desktop, "Radius outliers");
  desktop.type("step 4 Radius", "1.8");
  desktop.type("step 4 Neighbours", "1");
  // 20 by 20 cells of ground less 4 by 4 under the vehicle, and the pole's.
  EXPECT_EQ(desktop.text("kept"), "386");

  desktop.click("Look");
  const Camera camera = desktop.camera();
  const std::string colour_high = desktop.text("colour high");
  desktop.click("Next frame");
  EXPECT_EQ(desktop.text("kept"), "387");
  desktop.click_without_waiting("Play");
  desktop.watch("a later frame", [&] {
    const int frame = std::stoi(desktop.text("frame"));
    EXPECT_EQ(desktop.text("kept"), std::to_string(385 + frame)) << "a frame showed before its steps were done";
    return frame > 5;
  });
  desktop.click_without_waiting("Play");
  desktop.wait_until_idle();
  desktop.drag(desktop.spot("timeline", 0.2), desktop.spot("timeline", 10.0 / 11));
  EXPECT_EQ(desktop.text("name"), "scan10.bin");
  EXPECT_EQ(desktop.camera(), camera);
  EXPECT_EQ(desktop.text("colour high"), colour_high);

  const Table saved = load(desktop.save("Points…", "frame.pcd"));
  EXPECT_EQ(saved.size, 396);
  EXPECT_THAT(values_of(saved, "intensity"), Each(testing::AnyOf(0.25, 0.5)));
}

TEST_P(Job, CleanATerrestrialScan) {
  // A floor of 41 by 41 points, a quarter of a metre apart, at survey coordinates.
  const glm::dvec3 middle(512'000.125, 5'403'000.5, 200);
  std::vector<glm::dvec3> points;
  E57Scan scan{
      R"(<cartesianX type="Float"/><cartesianY type="Float"/><cartesianZ type="Float"/><intensity type="Float"/>)",
      1681,
      {"", "", "", ""}};
  for (int y = -20; y <= 20; ++y) {
    for (int x = -20; x <= 20; ++x) {
      const glm::dvec3 point = points.emplace_back(middle + glm::dvec3(0.25 * x, 0.25 * y, 0.0625 * (x & 3)));
      for (int axis = 0; axis < 3; ++axis) scan.streams[axis] += bytes_of(point[axis]);
      scan.streams[3] += bytes_of(0.5 * x);
    }
  }
  Desktop desktop = open();
  std::ofstream(desktop.folder() / "room.e57") << e57_file({scan}, "", 4000);
  desktop.click("Open");
  desktop.click(desktop.spot("file room.e57"), 2);
  EXPECT_EQ(desktop.text("kept"), "1,681");

  for (const char* widget : {"step 1 remove", "Top", "Box"}) desktop.click(widget);
  desktop.drag(desktop.spot("handle +x"), desktop.spot_of(middle + glm::dvec3(4.1, 0, 0)));
  desktop.drag(desktop.spot("handle turn"), desktop.spot_of(middle + glm::dvec3(4.5, 0, 0)));
  const glm::dvec3 centre = vector_in(desktop, "step 1 Centre");
  const glm::dvec3 size = vector_in(desktop, "step 1 Size");
  const double turn = glm::radians(vector_in(desktop, "step 1 Turn").z);
  EXPECT_NEAR(centre.x + size.x / 2, middle.x + 4.1, 0.05);
  EXPECT_NEAR(turn, std::atan2(size.y, size.x), 0.03);
  const auto in_box = [&](glm::dvec3 point) {
    const glm::dvec3 offset = point - centre;
    return std::abs(offset.x * std::cos(turn) + offset.y * std::sin(turn)) <= size.x / 2 &&
           std::abs(offset.y * std::cos(turn) - offset.x * std::sin(turn)) <= size.y / 2;
  };
  const std::size_t boxed = std::ranges::count_if(points, in_box);
  EXPECT_EQ(desktop.text("kept"), with_commas(boxed));
  desktop.click("step 1 Keep outside");
  EXPECT_EQ(desktop.text("kept"), with_commas(1681 - boxed));
  desktop.click("Undo");

  // An L of 9 by 9 points less 4 by 4.
  desktop.click("Lasso");
  desktop.move(desktop.spot_of(middle + 0.25 * glm::dvec3(-4.5, -4.5, 0)));
  desktop.send("mousedown 1");
  for (const auto& [x, y] : {std::pair{4.5, -4.5}, {4.5, 0.5}, {0.5, 0.5}, {0.5, 4.5}, {-4.5, 4.5}})
    desktop.move(desktop.spot_of(middle + 0.25 * glm::dvec3(x, y, 0)));
  desktop.send("mouseup 1");
  EXPECT_EQ(desktop.text("kept"), "65");
  desktop.click("step 2 Keep outside");
  desktop.click("Undo");
  desktop.click("Undo");
  EXPECT_EQ(desktop.text("kept"), with_commas(boxed));
  desktop.click("Redo");
  desktop.click("Redo");
  EXPECT_EQ(desktop.text("kept"), with_commas(boxed - 65));

  desktop.click(desktop.spot_of(middle + 0.25 * glm::dvec3(3, 2, 0)));
  EXPECT_EQ(desktop.text("point Source index"), std::to_string(22 * 41 + 23));
  EXPECT_EQ(desktop.text("point x"), "512000.875");
  EXPECT_EQ(desktop.text("point y"), "5403001");
  EXPECT_EQ(desktop.text("point z"), "200.1875");
  EXPECT_EQ(desktop.text("point intensity"), "1.5");
  desktop.click("Angle");
  for (const auto& [x, y] : {std::pair{8, 0}, {8, 4}, {4, 4}})
    desktop.click(desktop.spot_of(middle + 0.25 * glm::dvec3(x, y, 0)));
  EXPECT_EQ(desktop.text("measurement 1 Angle"), "90.00°");

  Values expected;
  for (const glm::dvec3 point : points) {
    const glm::dvec3 offset = point - middle;
    const bool in_lasso = std::max(std::abs(offset.x), std::abs(offset.y)) <= 1 && std::min(offset.x, offset.y) <= 0;
    if (in_box(point) && !in_lasso) expected.push_back(point.x);
  }
  EXPECT_EQ(values_of(load(desktop.save("Points…", "clean.ply")), "x"), expected);
}

}  // namespace
}  // namespace cloudsieve

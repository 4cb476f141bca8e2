// The job of docs/viewer.md from a recording to boxes, on a drive whose answers follow from its geometry.

#include <gmock/gmock.h>

#include <fstream>
#include <glm/geometric.hpp>

#include "core/text.hpp"
#include "formats/recording_fixtures.hpp"
#include "support/modes.hpp"
#include "support/program.hpp"
#include "ui/desktop.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr int frames = 6;
constexpr std::int64_t period = 500'000'000;

glm::dvec3 sensor_at(int frame) { return {2 * frame, 0, 2}; }
double turn_at(int frame) { return 0.1 * frame; }

/// 1,225 points of ground, a parked car of 180, a cart of 100 that rolls a metre a frame, and 30 beams with no return.
CloudMessage scan(int frame) {
  CloudMessage cloud{.stamp = (200 + frame) * period};
  const auto add_block = [&](glm::dvec3 corner, glm::ivec3 counts, double spacing) {
    for (int i = 0; i < counts.x * counts.y * counts.z; ++i) {
      const glm::dvec3 place(i % counts.x, i / counts.x % counts.y,
                             i / (counts.x * counts.y));  // NOLINT(bugprone-integer-division)
      const glm::dvec3 ray = corner + spacing * place - sensor_at(frame);
      const double cos = std::cos(turn_at(frame));
      const double sin = std::sin(turn_at(frame));
      const glm::vec3 seen(cos * ray.x + sin * ray.y, cos * ray.y - sin * ray.x, ray.z);
      cloud.add(seen.x, seen.y, seen.z);
    }
  };
  add_block({-10, -6, 0}, {49, 25, 1}, 0.5);
  add_block({6, 2, 0.75}, {9, 5, 4}, 0.25);
  add_block({frame - 6, -4, 0.75}, {5, 5, 4}, 0.25);
  for (int i = 0; i < 30; ++i) cloud.add(0, 0, 0);
  return cloud;
}

std::string drive() {
  constexpr Wire wire = Wire::cdr;
  std::vector messages{transform_message(wire, "/tf_static", 200 * period, "base", "lidar", {0, 0, 2, 0, 0, 0, 1})};
  for (int frame = 0; frame < frames; ++frame) {
    const std::int64_t stamp = (200 + frame) * period;
    const double half = turn_at(frame) / 2;
    messages.push_back(transform_message(wire, "/tf", stamp, "map", "base",
                                         {sensor_at(frame).x, 0, 0, 0, 0, std::sin(half), std::cos(half)}));
    messages.push_back(scan(frame).logged(wire, "/lidar"));
    messages.push_back(CloudMessage{stamp, "camera_optical"}.add(-1, 0, 2).add(1, 1, 3).logged(wire, "/camera"));
  }
  return mcap_file(messages, wire, {"zstd"});
}

class Recordings : public InEachMode {
 protected:
  static void click(Desktop& desktop, std::initializer_list<const char*> widgets) {
    for (const char* widget : widgets) desktop.click(widget);
  }

  ScratchDir scratch_;
  fs::path file_ = scratch_.write("drive.mcap", drive());
};
RUN_IN_EACH_MODE(Recordings);

TEST_P(Recordings, GoByMouseToABoxRoundEveryObjectInEveryFrame) {
  Desktop desktop("sample:2000 --backend " + backend());
  desktop.drop({file_});
  EXPECT_EQ(desktop.text("topic"), "/camera");
  EXPECT_EQ(desktop.camera().up_axis, Up::minus_y);
  EXPECT_LT(glm::distance(desktop.camera().forward(), {0, 0, 1}), 1e-9);

  click(desktop, {"topic", "choose /lidar", "step 1 remove"});
  EXPECT_EQ(desktop.camera().up_axis, Up::z);
  EXPECT_EQ(desktop.text("kept"), "1,535");
  click(desktop, {"drop zero range", "fixed frame", "choose map"});
  EXPECT_EQ(desktop.text("kept"), "1,505");
  click(desktop, {"Add step", "choose Plane"});
  desktop.type("step 1 distance", "0.2");
  click(desktop, {"step 1 menu", "choose Invert", "Add step", "choose Clusters"});
  desktop.type("step 2 radius", "0.4");
  desktop.drag(desktop.spot("timeline", 0.2), desktop.spot("timeline", 0.8));
  EXPECT_EQ(desktop.text("time"), "0:02.00");
  EXPECT_EQ(desktop.text("kept"), "280");

  click(desktop, {"Save", "choose Boxes…", "Save file"});
  EXPECT_THAT(desktop.text("notice"), HasSubstr("Saved 12 boxes"));
  const std::string table = read_bytes(scratch_.path() / "drive-boxes.csv");
  const auto rows = split(std::string_view(table).substr(0, table.rfind('\n')), '\n');
  ASSERT_EQ(rows.size(), 1 + 2 * frames);
  EXPECT_THAT(rows[0], testing::StartsWith("frame,time,cluster,points,min_x,min_y,min_z,max_x,max_y,max_z,"));
  for (int frame = 0; frame < frames; ++frame) {
    const double at = frame;
    const std::array<std::array<double, 10>, 2> expected{
        {{at, 100 + at / 2, 0, 180, 6, 2, 0.75, 8, 3, 1.5},
         {at, 100 + at / 2, 1, 100, at - 6, -4, 0.75, at - 5, -3, 1.5}}};
    for (std::size_t box = 0; box < 2; ++box) {
      const auto cells = split(rows[1 + 2 * frame + box], ',');
      for (std::size_t i = 0; i < 10; ++i) EXPECT_NEAR(std::stod(std::string(cells.at(i))), expected[box][i], 1e-5);
    }
  }

  click(desktop, {"Save", "choose Points…", "frames All, a file each", "Save file"});
  EXPECT_THAT(desktop.text("notice"), HasSubstr("Saved 1,680 points"));
  click(desktop, {"Save", "choose Copy as a command"});
  fs::rename(scratch_.path() / "drive-sieved", scratch_.path() / "by mouse");
  fs::remove(scratch_.path() / "drive-boxes.csv");
  const Outcome outcome = run_program(desktop.text("clipboard").substr(std::string_view("cloudsieve ").size()));
  ASSERT_EQ(outcome.status, 0) << outcome.error;
  EXPECT_EQ(read_bytes(scratch_.path() / "drive-boxes.csv"), table);
  for (int frame = 0; frame < frames; ++frame) {
    const std::string name = fmt::format("drive-{:06}.pcd", frame);
    EXPECT_EQ(load(scratch_.path() / "by mouse" / name).size, 280);
    EXPECT_EQ(read_bytes(scratch_.path() / "drive-sieved" / name), read_bytes(scratch_.path() / "by mouse" / name));
  }
}

TEST(Frames, OfAFolderAreCopiedAsTheFolderAndOneHasBoxesWithoutFrameOrTime) {
  const ScratchDir scratch;
  fs::create_directory(scratch.path() / "scans");
  scratch.write("scans/9.bin", bytes_of(1.0F, 2.0F, 3.0F, 0.0F));
  scratch.write("scans/10.bin", bytes_of(4.0F, 5.0F, 6.0F, 0.0F));
  Desktop desktop(word(scratch.path() / "scans") + " --frame 1 --cluster 1:1 --backend cpu");
  for (const char* widget : {"Save", "choose Boxes…", "frames This frame", "Save file"}) desktop.click(widget);
  EXPECT_THAT(read_bytes(scratch.path() / "10-boxes.csv"), HasSubstr("\n0,1,4,5,6,4,5,6,"));
  for (const char* widget : {"Save", "choose Copy as a command"}) desktop.click(widget);
  EXPECT_THAT(desktop.text("clipboard"), HasSubstr("filter " + word(scratch.path() / "scans") + " --each -o "));
}

TEST_P(Recordings, PlayWithATrailAndAViewThatRidesWithTheSensor) {
  Desktop desktop(word(file_) + " --topic lidar --fixed-frame map --frame 1 --backend " + backend());
  EXPECT_EQ(desktop.text("frame"), "2 / 6");
  click(desktop, {"trail", "choose 5 frames", "Sensor"});
  EXPECT_EQ(desktop.text("kept"), "3,070");
  desktop.click_without_waiting("Play");
  desktop.watch("a later frame", [&] { return desktop.text("frame") != "2 / 6"; });
  desktop.click_without_waiting("Play");
  desktop.wait_until_idle();
  desktop.drag(desktop.spot("timeline", 0.2), desktop.spot("timeline", 0.99));
  EXPECT_EQ(desktop.text("kept"), "7,675");
  const glm::dvec3 ahead(std::cos(turn_at(5)), std::sin(turn_at(5)), 0);
  EXPECT_LT(glm::distance(desktop.camera().forward(), ahead), 1e-9);
  EXPECT_LT(glm::distance(glm::normalize(desktop.camera().target - sensor_at(5)), ahead), 1e-9);

  click(desktop, {"Save", "choose Points…", "frames All as one cloud", "Save file"});
  EXPECT_EQ(load(scratch_.path() / "drive-sieved.pcd").size, 1535 * frames);
  click(desktop, {"Save", "choose Picture…", "frames All, a file each"});
  desktop.type("picture width", "64");
  desktop.click("Save file");
  EXPECT_THAT(desktop.text("notice"), HasSubstr("Saved 6 pictures"));
  EXPECT_EQ(read_png(scratch_.path() / "drive-pictures/drive-pictures-000005.png").size.width, 64);
}

}  // namespace
}  // namespace cloudsieve

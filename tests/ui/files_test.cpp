#include <gmock/gmock.h>

#include <fstream>

#include "formats/fixtures.hpp"
#include "formats/format.hpp"
#include "support/modes.hpp"
#include "support/program.hpp"
#include "ui/desktop.hpp"

namespace cloudsieve {
namespace {

using testing::HasSubstr;

/// Point i is at (i, i % 7, i % 10).
std::string row_of(int points) {
  std::string bytes;
  for (int i = 0; i < points; ++i) bytes += bytes_of(1.0F * i, 1.0F * (i % 7), 1.0F * (i % 10), 0.0F);
  return bytes;
}

class Files : public InEachMode {
 protected:
  Desktop open(const std::string& environment = "") {
    return Desktop(fmt::format("{} --backend {}", word(cloud_), backend()), {}, environment);
  }

  ScratchDir scratch_;
  std::filesystem::path cloud_ = scratch_.write("first.bin", row_of(1000));
};
RUN_IN_EACH_MODE(Files);

TEST_P(Files, AnErrorShowsInTheWindowAndLeavesTheSceneAsItWas) {
  Desktop desktop = open();
  desktop.type("step 1 low", "5");
  desktop.save("Recipe…", "kept.json");
  const Image before = desktop.screenshot();
  for (const auto& [name, bytes, message] :
       {std::tuple{"cut.ply", "ply\nformat ascii 1.0\nelement vertex 9\n", "cut.ply: "},
        {"odd.json", R"({"cloudsieve_session": 99})", "its version is 99"},
        {"steps.json", R"({"cloudsieve_recipe": 1, "steps": [{"class": "2"}]})", R"(no field "classification")"},
        {"wrong.json", R"({"cloudsieve_session": 1, "files": [{"path": "first.bin"}], "look": {"color": "intensty"}})",
         "did you mean"}}) {
    desktop.drop({scratch_.write(name, bytes)});
    EXPECT_THAT(desktop.text("notice"), HasSubstr(message));
    EXPECT_EQ(desktop.text("kept"), "500");
  }
  EXPECT_EQ(compare(desktop.screenshot(), before).pixels, 0);
}

TEST_P(Files, UnsavedWorkIsAskedAboutAndASessionBringsItBack) {
  Desktop desktop = open();
  desktop.type("step 1 low", "5");
  for (const char* widget : {"Top", "Look", "Light"}) desktop.click(widget);
  const Image before = desktop.screenshot();
  desktop.click("Apply");
  const Camera camera = desktop.camera();
  desktop.send("key --delay 0 ctrl+q");
  ASSERT_TRUE(desktop.shows("unsaved"));
  EXPECT_EQ(desktop.camera(), camera) << "Q alone flies, but not in a shortcut";
  desktop.click("Cancel");

  desktop.drop({scratch_.write("second.bin", row_of(30))});
  desktop.click("Save session…");
  desktop.click("Save file");
  EXPECT_EQ(desktop.text("kept"), "30");
  desktop.click("Dark");
  desktop.click("Recent");
  desktop.click("choose first-session.json");
  EXPECT_EQ(desktop.text("step 1 low"), "5");
  EXPECT_EQ(desktop.text("kept"), "500");
  EXPECT_TRUE(compare(desktop.screenshot(), before).matches());

  desktop.click("step 1 remove");
  desktop.send("key ctrl+q");
  desktop.click_without_waiting("Discard");
  EXPECT_EQ(desktop.wait_for_exit(), 0);
}

TEST_P(Files, CloudsAreAddedAndClosedUnderTheSameSteps) {
  std::filesystem::create_directory(scratch_.path() / "cloudsieve");
  std::filesystem::copy(source_dir() / "tests/fixtures/viewer-v1.json", scratch_.path() / "cloudsieve/viewer.json");
  scratch_.write("second.bin", row_of(30));
  Desktop desktop = open("XDG_STATE_HOME=" + word(scratch_.path()));
  desktop.type("step 1 low", "5");
  desktop.click("Recent");
  EXPECT_TRUE(desktop.shows("choose north.laz"));
  for (const char* widget : {"choose Add files to this layer…", "file second.bin", "Add file"}) desktop.click(widget);
  EXPECT_EQ(desktop.text("kept"), "515");
  desktop.click("cloud 1");
  EXPECT_EQ(load(desktop.save("Points…", "shown.ply")).size, 15);
  desktop.click("cloud 2 close");
  EXPECT_EQ(desktop.text("kept"), "500");
}

TEST_P(Files, SavingOffersTheFormatsTheFieldsAndFloat32) {
  const auto cloud = scratch_.write("a.csv", "x,y,z,heat,ring\n0.123456789012,0,0,5,1\n3,4,0,6,2\n");
  Desktop desktop(fmt::format("{} --sor 1:5 --backend {}", word(cloud), backend()));
  desktop.send("key ctrl+s");
  for (const std::string& ending : formats::written_endings()) EXPECT_TRUE(desktop.shows("format " + ending));
  EXPECT_EQ(desktop.text("fields"), "x, y, z, heat, ring");
  EXPECT_FALSE(desktop.shows("float32"));
  for (const char* widget :
       {"format .ply", "float32", "fields", "field heat", "field mean_distance", "status", "Save file"})
    desktop.click(widget);
  const Table saved = load(scratch_.path() / "a-sieved.ply");
  ASSERT_EQ(saved.columns.size(), 5);
  EXPECT_EQ(values_of(saved, "x"), (Values{0.123456789012F, 3}));
  EXPECT_EQ(values_of(saved, "ring"), (Values{1, 2}));
  EXPECT_EQ(saved.columns[4].field.name, "mean_distance");
}

TEST_P(Files, ACloudTooLargeShowsAsASubsetAndSavesWhole) {
  Desktop desktop = open("CLOUDSIEVE_CAPACITY=400");
  EXPECT_LE(std::stoi(desktop.text("kept")), 200);
  EXPECT_EQ(desktop.text("subset"), "1,000");
  desktop.type("step 1 low", "5");
  EXPECT_EQ(load(desktop.save("Points…", "all.ply")).size, 500);
  desktop.click("Top");
  for (int x = 400; x < 600 && !desktop.shows("point x"); x += 25) desktop.click(desktop.spot_of({x, 3, 9}));
  EXPECT_EQ(desktop.text("point Source index"), desktop.text("point x"));
}

TEST_P(Files, PlayingStopsAtABadFrameAndCanGoPastIt) {
  scratch_.write("second.bin", "cut short");
  scratch_.write("third.bin", row_of(30));
  Desktop desktop(fmt::format("{} --backend {}", word(scratch_.path()), backend()));
  desktop.click("Play");
  EXPECT_THAT(desktop.text("notice"), HasSubstr("second.bin: "));
  EXPECT_EQ(desktop.text("kept"), "1,000");
  desktop.click("Next frame");
  EXPECT_EQ(desktop.text("frame"), "3 / 3");
  EXPECT_EQ(desktop.text("kept"), "30");
}

TEST(Loading, ABadFirstFileLeavesAWindowThatSaysWhyAndEndsInFailure) {
  const ScratchDir scratch;
  Desktop desktop(word(scratch.write("cut.las", "LASF")) + " --backend cpu");
  EXPECT_THAT(desktop.text("notice"), HasSubstr("cut.las: "));
  EXPECT_TRUE(desktop.shows("Try the sample"));
  EXPECT_EQ(desktop.quit(), 1);
}

TEST(Loading, CanBeCancelledAndLeavesTheSceneAsItWas) {
  Desktop desktop("sample:2000 --backend cpu");
  // Several seconds of work for any number of cores.
  std::ofstream(desktop.folder() / "large.json") << R"({"cloudsieve_session": 1, "files": [{"path": "sample:4e7"}]})";
  desktop.click("Open");
  desktop.click("file large.json");
  desktop.click_without_waiting("Open file");
  desktop.watch("the progress", [&] { return desktop.shows("opening") && !desktop.shows("Open file"); });
  const int frames = desktop.frames_drawn();
  desktop.watch("its place", [&] { return desktop.frames_drawn() > frames + 2; });
  desktop.click_without_waiting("Cancel");
  desktop.watch("its end", [&] { return !desktop.shows("opening"); });
  EXPECT_EQ(desktop.text("kept"), "2,000");
}

}  // namespace
}  // namespace cloudsieve

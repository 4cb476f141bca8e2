#include <gmock/gmock.h>

#include <numbers>

#include "document/session_file.hpp"
#include "support/clouds.hpp"
#include "support/files.hpp"
#include "viewer/app/thinning.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

void expect_first_fixture(const Session& session) {
  ASSERT_EQ(session.layers.size(), 1);
  const SavedLayer& layer = session.layers[0];
  EXPECT_THAT(layer.files, ElementsAre("sample:400000"));
  std::vector<Step> expected = steps({"class 7,18", "range z::262", "voxel 2"});
  expected[0].inverted = expected[1].shows_rejected = true;
  expected[2].enabled = false;
  EXPECT_EQ(layer.steps, expected);
  EXPECT_EQ(session.camera->target, glm::dvec3(512'240, 5'403'170, 215));
  EXPECT_EQ(session.camera->distance, 760);
  EXPECT_DOUBLE_EQ(session.camera->heading, std::numbers::pi / 9);
  EXPECT_DOUBLE_EQ(session.camera->tilt, std::numbers::pi * 38 / 180);
  EXPECT_EQ(layer.colours, (Colours{"classification", false, ColourRange{200, 260}, ColourMap::spectrum, 1.1F}));
  EXPECT_TRUE(layer.visible);
  EXPECT_EQ(layer.matrix, glm::dmat4(1));
  EXPECT_EQ(session.look,
            (Look{Raster::splat, true, 1.2F, 1.5F, true, Background::light, true, true, true, true, false}));
  EXPECT_THAT(session.measurements, ElementsAre(ElementsAre(MeasuredPoint{{512'200, 5'403'060, 215}},
                                                            MeasuredPoint{{512'320, 5'403'090, 240}})));
}

void expect_second_fixture(const Session& session, const fs::path& folder) {
  const glm::dmat4 turned(0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 5'915'410, 4'890'930, 40, 1);
  EXPECT_THAT(session.layers, ElementsAre(SavedLayer{.files = {"sample:200000"},
                                                     .steps = steps({"range z::240"}),
                                                     .colours = {"intensity", true, std::nullopt, ColourMap::grey},
                                                     .name = "Before"},
                                          SavedLayer{.files = {"sample:100000"},
                                                     .steps = steps({"class 6"}),
                                                     .colours = {.tint = Tint::orange},
                                                     .matrix = turned},
                                          SavedLayer{.files = {folder / "drive/0.bin", "/drives/1.bin"},
                                                     .columns = {"x", "y", "z", "ring"},
                                                     .hidden = {0},
                                                     .frame = 1,
                                                     .visible = false}));
  EXPECT_EQ(session.look, (Look{.point_scale = 1.5F, .legend = true}));
  EXPECT_EQ(session.camera->distance, 900);
  EXPECT_THAT(session.measurements, ElementsAre(ElementsAre(MeasuredPoint{{512'200, 5'403'060, 215}, 0},
                                                            MeasuredPoint{{512'320, 5'403'090, 280}, 1})));
}

TEST(SessionFile, Version2OpensWholeAndSavesAlike) {
  const ScratchDir scratch;
  const fs::path fixtures = fs::canonical(source_dir() / "tests/fixtures");
  expect_second_fixture(read_session(fixtures / "session-v2.json"), fixtures);
  write_session(read_session(fixtures / "session-v2.json"), scratch.path() / "a.json", false);
  expect_second_fixture(read_session(scratch.path() / "a.json"), fixtures);
}

TEST(SessionFile, ALayersFaultIsNamedWithItsPlace) {
  const ScratchDir scratch;
  const auto error_with = [&](const std::string& more) {
    const std::string files = R"({"files": [{"path": "a"}])";
    return error_of([&] {
      read_session(
          scratch.write("s.json", R"({"cloudsieve_session": 2, "layers": [)" + files + "}, " + files + more + "}"));
    });
  };
  EXPECT_THAT(error_with(R"(, "matrix": [1, 0]}])"), HasSubstr(R"(layer 2: "matrix": expected 16 numbers)"));
  EXPECT_THAT(error_with(R"(, "matrix": [1,0,0,0, 0,1,0,0, 0,0,0,0, 0,0,0,1]}])"), HasSubstr("must have an inverse"));
  EXPECT_THAT(error_with(R"(, "look": {"smooth": true}}])"), HasSubstr(R"(there is no key "smooth")"));
  EXPECT_THAT(error_with(R"(}], "measurements": [[[0, 0, 0], {"at": [0, 0, 0], "layer": 2}]])"),
              HasSubstr("from 0 to 1"));
}

TEST(SessionFile, Version1OpensWholeAndSavesAlike) {
  const ScratchDir scratch;
  const fs::path fixtures = fs::canonical(source_dir() / "tests/fixtures");
  expect_first_fixture(read_session(fixtures / "session-v1.json"));
  write_session(read_session(fixtures / "session-v1.json"), scratch.path() / "a.json", false);
  expect_first_fixture(read_session(scratch.path() / "a.json"));

  write_session(read_session(fixtures / "session-frames-v1.json"), scratch.path() / "b.json", false);
  const Session frames = read_session(scratch.path() / "b.json");
  EXPECT_THAT(frames.layers.at(0).files, ElementsAre(fixtures / "drive/0.bin", "/drives/1.bin"));
  EXPECT_THAT(frames.layers[0].hidden, ElementsAre(0));
  EXPECT_THAT(frames.layers[0].columns, ElementsAre("x", "y", "z", "ring"));
  EXPECT_EQ(frames.layers[0].frame, 1);
  EXPECT_EQ(readings_of(frames.measurements.at(0), {0, 0, 1}, {})[0].value, "90.00°");
}

TEST(SessionFile, MovesWithItsFolder) {
  const ScratchDir scratch;
  const fs::path root = fs::canonical(scratch.path());
  fs::create_directories(root / "old/tiles");
  write_session({.layers = {{.files = {root / "old/tiles/a.laz", root / "old/sample", root / "b.laz"}}}},
                root / "old/work.json", false);
  fs::rename(root / "old", root / "new");
  const Session session = read_session(root / "new/work.json");
  EXPECT_THAT(session.layers.at(0).files, ElementsAre(root / "new/tiles/a.laz", root / "new/./sample", root / "b.laz"));
}

TEST(SessionFile, AFaultIsNamedWithItsPlace) {
  const ScratchDir scratch;
  const auto error_with = [&](const std::string& more) {
    return error_of([&] {
      read_session(scratch.write("s.json", R"({"cloudsieve_session": 1, "files": [{"path": "a"}], )" + more + "}"));
    });
  };
  EXPECT_THAT(error_with(R"("camra": {})"), HasSubstr(R"(s.json: there is no key "camra")"));
  EXPECT_THAT(error_with(R"("frame": 1)"), HasSubstr(R"("frame": expected a place in the list of files, from 0 to 0)"));
  EXPECT_THAT(error_with(R"("look": {"point-size": 0})"),
              HasSubstr(R"("look": "point-size": expected a number from 0.1)"));
  EXPECT_THAT(error_with(R"("look": {"smooth": "yes"})"), HasSubstr("expected false|true"));
  EXPECT_THAT(error_with(R"("camera": {"target": [1, 2], "distance": 1})"), HasSubstr("[x, y, z]"));
  EXPECT_THAT(error_with(R"("camera": {"target": [1, 2, 3], "distance": "far"})"),
              HasSubstr(R"("camera": type must be number)"));
  EXPECT_THAT(error_with(R"("camera": {"target": [1, 2, 3], "distance": 0})"), HasSubstr("above 0"));
  EXPECT_THAT(error_with(R"("steps": [{"voxel": "-1"}])"), HasSubstr(R"("steps": step 1: --voxel -1)"));
  EXPECT_THAT(error_with(R"("measurements": [[[0, 0, 0]]])"), HasSubstr("two or three points"));
  EXPECT_THAT(error_of([&] { read_session(source_dir() / "tests/fixtures/recipe-v1.json"); }), HasSubstr("--recipe"));
  EXPECT_THAT(
      error_of([&] { write_session({.layers = {{.files = {"caf\xE9.laz"}}}}, scratch.path() / "t.json", false); }),
      HasSubstr("not UTF-8"));
  EXPECT_FALSE(fs::exists(scratch.path() / "t.json"));
}

TEST(Folder, GivesItsCloudsInTheOrderOfTheirNumbers) {
  const ScratchDir scratch;
  SavedLayer empty{.files = {scratch.path()}};
  EXPECT_THAT(error_of([&] { expand_folders(empty); }), HasSubstr("no point cloud"));
  for (const char* name : {"f10.PCD", "f9.pcd", ".f1.pcd", "a.txt", "b.txt", "c.txt", "notes.md"})
    scratch.write(name, "");
  SavedLayer layer{.files = {scratch.path()}};
  expand_folders(layer);
  EXPECT_THAT(layer.files, ElementsAre(scratch.path() / "f9.pcd", scratch.path() / "f10.PCD"));
  EXPECT_EQ(layer.frame, 0);
}

TEST(Thinning, LeavesOutJustEnoughWhileThePictureMovesAndNothingOnceItRests) {
  Thinning thinning;
  for (const double milliseconds : {30, 30, 200}) thinning.learn(milliseconds, 0, 10'000'000);
  EXPECT_EQ(thinning.level(true, 0), 0);
  thinning.learn(200, 0, 10'000'000);
  EXPECT_EQ(thinning.level(true, 1), 3);
  thinning.moved_at(1);
  thinning.learn(25, 3, 10'000'000);
  EXPECT_EQ(thinning.level(false, 1.1), 3);
  EXPECT_EQ(thinning.level(false, 1.3), 0);
  thinning.learn(200, 0, 100'000);
  EXPECT_EQ(thinning.level(true, 2), 0);
}

}  // namespace
}  // namespace cloudsieve

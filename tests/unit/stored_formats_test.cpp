// Whatever can be stored has a fixture, so that no later release can stop reading it unnoticed.

#include <gmock/gmock.h>

#include "document/session_file.hpp"
#include "steps/json.hpp"
#include "steps/recipe.hpp"
#include "support/files.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

fs::path fixture(const std::string& name) { return source_dir() / "tests/fixtures" / name; }

TEST(StoredFormats, EveryKindOfStepIsInARecipeFixture) {
  std::vector<std::string_view> stored;
  for (const fs::path& file : fs::directory_iterator(fixture(""))) {
    if (!file.filename().string().starts_with("recipe-")) continue;
    for (const Step& step : read_recipe(file)) stored.push_back(step.kind->name);
  }
  for (const StepKind* kind : step_kinds()) EXPECT_THAT(stored, testing::Contains(kind->name));
}

TEST(StoredFormats, TheRestOfRecipeVersion1OpensWholeAndSurvivesSaving) {
  const std::vector<Step> steps = read_recipe(fixture("recipe-more-v1.json"));
  EXPECT_EQ(flags_of(steps),
            " --crs EPSG:25832 --reproject EPSG:25833 --set 'classification=if(z > 9, 1, 0)'"
            " --sor 8:3 --label-rejected 7 --range z:9: --label-kept 5:0,1 --label-rejected 3"
            " --ground auto --ground 'cell=2,height=0.3' --hag-surface 'cell=2'"
            " --strokes '6:1,2 above 0,1,9,2 in 0,0,9,0,2; 2 inside 0,0,1,0,0,1 in 3,0.5 after 1,0,0,5,0,1,0,0,0,0,1,0'"
            " --lasso 0,0,9,0,0,9:1,0,0,0,0,0,1,0,0,0,0,1:0,1,0,-5,1 --voxel 2:centroid --normals 12:0,0,9 --shape 12"
            " --plane 0.1:10 --cluster 0.5:10:900 --matrix 1,0,0,5,0,1,0,0,0,0,1,0"
            " --against /surveys/2019.laz --align 2:whole --distance"
            R"( --against '{"files":["/surveys/2019.txt"],"columns":["y","x","z"],"steps":[{"voxel":"1"}]}')"
            " --m3c2 3:2:5.5:significant");
  const ScratchDir scratch;
  EXPECT_EQ(read_recipe(scratch.write("again.json", recipe_text(steps))), steps);
}

/// It fails when a session gains a key, which an earlier release would refuse. That takes a new version and fixture.
TEST(StoredFormats, ASessionIsWrittenJustAsTheNewestFixtureIs) {
  const ScratchDir scratch;
  const fs::path newest = fixture(fmt::format("session-v{}.json", session_version));
  write_session(read_session(newest), scratch.path() / "again.json", false);
  const auto json_in = [](const fs::path& file) { return nlohmann::json::parse(read_bytes(file)); };
  EXPECT_EQ(nlohmann::json::diff(json_in(newest), json_in(scratch.path() / "again.json")).dump(), "[]");
}

TEST(StoredFormats, SessionVersion3OpensWhole) {
  const Session session = read_session(fixture("session-v3.json"));
  ASSERT_EQ(session.layers.size(), 3);
  EXPECT_EQ(flags_of(session.layers[0].steps), " --sor 8:3 --label-rejected 7:0,1");
  EXPECT_EQ(flags_of(session.layers[1].steps), " --against layer:1");
  const SavedLayer& drive = session.layers[2];
  EXPECT_EQ(drive.choice, (FrameChoice{"/points", FrameRange{2, 40}, "map", true}));
  EXPECT_EQ(drive.frame, 7);
  EXPECT_EQ(drive.trail, 5);
  EXPECT_EQ(session.profile, (Profile{{{512'200, 5'403'060}, {512'320, 5'403'090}, 2, 216.5}, 3}));
}

TEST(StoredFormats, WhatALaterReleaseWroteIsRefusedAsSuch) {
  const ScratchDir scratch;
  const fs::path session =
      scratch.write("s.json", fmt::format(R"({{"cloudsieve_session": {}, "rooms": []}})", session_version + 1));
  EXPECT_THAT(error_of([&] { read_session(session); }), HasSubstr("a later release"));
  for (const std::string entry : {R"({"mesh": 2})", R"({"voxel": 2, "weights": "intensity"})"}) {
    const fs::path recipe = scratch.write("r.json", R"({"cloudsieve_recipe": 1, "steps": [)" + entry + "]}");
    EXPECT_THAT(error_of([&] { read_recipe(recipe); }),
                testing::AllOf(HasSubstr("step 1: there is no step"), HasSubstr("a later release")));
  }
}

}  // namespace
}  // namespace cloudsieve

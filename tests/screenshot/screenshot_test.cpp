#include <gmock/gmock.h>

#include "render/renderer.hpp"
#include "support/clouds.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"
#include "support/program.hpp"
#include "support/street.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

constexpr Size size{640, 400};
constexpr int differs = 3;
const std::string threshold_scene = "sample:400000 --range z:215:240";

fs::path reference(const std::string& name) { return source_dir() / "tests/screenshot/references" / (name + ".png"); }

class Screenshot : public InEachMode {
 protected:
  /// Pictures and their differences stay in screenshots/, to be looked at after a failure.
  static Outcome render(const std::string& name, const std::string& arguments, const fs::path& against) {
    fs::create_directories("screenshots");
    fs::remove(output(name).replace_extension(".diff.png"));
    return run_program(fmt::format("render {} --backend {} --size {}x{} -o {} --reference {}", arguments, backend(),
                                   size.width, size.height, word(output(name)), word(against)));
  }
  static fs::path output(const std::string& name) {
    return fs::absolute("screenshots/" + name + "-" + backend() + ".png");
  }

  static void expect_every_scene_matches(const std::string& raster) {
    const auto scenes = read_tsv(source_dir() / "tests/screenshot/scenes.tsv");
    ASSERT_GE(scenes.size(), 12);
    for (const auto& scene : scenes) {
      const std::string& name = scene.at("name");
      const Outcome outcome = render(fmt::format("{}-{}", name, raster),
                                     fmt::format("{} --raster {}", scene.at("arguments"), raster), reference(name));
      EXPECT_EQ(outcome.status, 0) << outcome.error;
    }
  }
};
RUN_IN_EACH_MODE(Screenshot);

TEST_P(Screenshot, EverySceneMatchesBySplat) { expect_every_scene_matches("splat"); }

TEST_P(Screenshot, EverySceneMatchesByPoints) { expect_every_scene_matches("points"); }

TEST_P(Screenshot, FlagsAfterASessionChangeItsLastLayerAndAddOthers) {
  const ScratchDir scratch;
  const fs::path session = scratch.write("two.json", R"({"cloudsieve_session": 2, "layers": [
      {"files": [{"path": "sample:400000"}], "steps": [{"class": "2"}], "look": {"color": "z", "color-map": "grey"}},
      {"files": [{"path": "sample:1000"}], "hidden": true},
      {"files": [{"path": "sample:400000"}]}]})");
  const Outcome outcome = render("session-layers",
                                 word(session) +
                                     " --class 6 --tint orange --legend --layer sample:200000 --class 3,4,5 "
                                     "--color intensity --color-map lagoon",
                                 reference("layers"));
  EXPECT_EQ(outcome.status, 0) << outcome.error;
  EXPECT_THAT(outcome.out, testing::HasSubstr(" of 1,000,000 points"));
}

TEST_P(Screenshot, CarsInBoxesOnALidarFrame) {
  const ScratchDir scratch;
  const std::string scene = word(scratch.write("street.bin", street::scan_file(900))) +
                            " --crop -13,-13,-3,16,13,1 --plane 0.1:15 --invert --cluster 0.7:100 --ghost"
                            " --color cluster --no-box --point-size 0.6 --cluster-boxes ";
  const Outcome outcome = render("cars", scene + "upright", reference("cars"));
  EXPECT_EQ(outcome.status, 0) << outcome.error;
  for (const std::string style : {"aligned", "none"})
    EXPECT_EQ(render("cars-" + style, scene + style, reference("cars")).status, differs);
}

TEST_P(Screenshot, CatchesAMissingBox) {
  const Outcome outcome = render("missing-box", threshold_scene + " --no-box", reference("threshold"));
  EXPECT_EQ(outcome.status, differs);
  EXPECT_THAT(outcome.error, testing::HasSubstr(".diff.png"));
  EXPECT_EQ(read_png(output("missing-box").replace_extension(".diff.png")).size, size);
}

TEST_P(Screenshot, CatchesAThresholdTwoPercentOff) {
  // 2% of the range's width, with the box left out of both pictures so that it cannot give the change away.
  const ScratchDir scratch;
  const fs::path right = scratch.path() / "right.png";
  ASSERT_EQ(run_program(fmt::format("render {} --no-box --view top --size 640x400 -o {}", threshold_scene, word(right)))
                .status,
            0);
  EXPECT_EQ(render("threshold-off", "sample:400000 --range z:215:240.5 --no-box --view top", right).status, differs);
  EXPECT_EQ(render("threshold-off", "sample:400000 --range z:215:240.5", reference("threshold")).status, differs);
}

TEST_P(Screenshot, CatchesABoxTwoPercentTooLarge) {
  Engine engine(GetParam(), Graphics::opengl);
  Pipeline scene(engine, Sample{400'000});
  scene.set_steps({step("range z:215:240")});
  Renderer renderer(scene);
  renderer.draw(frame_view(scene, scene.wait_for_numbers().bounds, View::iso, size), {}, size);
  Summary summary{};
  glGetNamedBufferSubData(scene.results_vbo(), 0, sizeof summary, &summary);

  const ScratchDir scratch;
  for (const double growth : {0.0, 0.02}) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double margin = growth / 2 * (summary.max[axis] - summary.min[axis]);
      summary.min[axis] -= margin;
      summary.max[axis] += margin;
    }
    const gl::Handle box = gl::make_buffer(sizeof summary, GL_DYNAMIC_STORAGE_BIT);
    glNamedBufferSubData(box.name(), 0, sizeof summary, &summary);
    renderer.shade(box.name());
    write_png(renderer.read(), scratch.path() / "box.png");
    EXPECT_EQ(render("large-box", threshold_scene, scratch.path() / "box.png").status, growth > 0 ? differs : 0);
  }
}

}  // namespace
}  // namespace cloudsieve

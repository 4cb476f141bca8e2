#include "support/files.hpp"
#include "library/fixture.hpp"

namespace library_test {
namespace {

class Files : public testing::Test {
 protected:
  [[nodiscard]] std::filesystem::path path(const std::string& name) const { return scratch_.path() / name; }

  /// What filter_with() writes, which must be what write_with() does.
  cs::Cloud written(const std::string& name, cs::WriteOptions options) {
    options.force = true;
    const cs::Filtered filtered = cs::filter_with({input_}, steps_, path(name), options);
    EXPECT_EQ(filtered.points, 4);
    EXPECT_EQ(filtered.kept, 3);
    const std::string bytes = cs::read_bytes(path(name));
    cs::Cloud cloud = cs::read(input_);
    cloud.set_steps(steps_);
    cs::write_with(cloud, path(name), options);
    EXPECT_EQ(cs::read_bytes(path(name)), bytes);
    return cs::read(path(name));
  }

  cs::ScratchDir scratch_;
  /// The second point is far from the others, which are in a row.
  std::filesystem::path input_ =
      scratch_.write("in.pcd",
                     "VERSION 0.7\nFIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1\nWIDTH 2\nHEIGHT 2\nPOINTS 4\n"
                     "DATA ascii\n0 0 0\n500 0 0\n1 0 0\n2 0 0\n");
  std::vector<cs::Step> steps_{{"radius", "1.5:1"}};
};

TEST_F(Files, TakeEveryOptionOfTheCommandLine) {
  EXPECT_THAT(written("a.ply", {.mark = 7}).values<double>("classification").download(),
              testing::ElementsAre(0, 7, 0, 0));

  const cs::Cloud scored = written("b.ply", {.scores = true});
  ASSERT_EQ(scored.fields().size(), 4);
  EXPECT_THAT(scored.values<double>(scored.fields()[3].name).download(), testing::ElementsAre(1, 2, 1));

  // A score is written if it is named.
  written("b.csv", {.fields = {"neighbours", "z", "y", "x"}});
  EXPECT_EQ(cs::read_bytes(path("b.csv")), "neighbours,z,y,x\n1,0,0,0\n2,0,0,1\n1,0,0,2\n");

  EXPECT_EQ(written("c.ply", {.indices = path("kept.txt")}).fields().size(), 3);
  EXPECT_EQ(cs::read_bytes(path("kept.txt")), "0\n2\n3\n");

  EXPECT_THAT(written("a.las", {.las_scale = {2.5}}).values<double>("x").download(), testing::ElementsAre(0, 0, 2.5));

  EXPECT_THAT(written("d.pcd", {.keep_organized = true}).mask().download(), testing::ElementsAre(1, 0, 1, 1));
}

TEST_F(Files, RefuseWhatTheCommandLineRefuses) {
  const cs::WriteOptions onto_input{.force = true, .indices = input_};
  EXPECT_THAT(refusal([&] { return cs::filter_with({input_}, {}, path("a.ply"), onto_input); }),
              HasSubstr("would replace the input"));
  EXPECT_THAT(refusal([&] { return cs::write_with(cs::read(input_), path("a.ply"), onto_input); }),
              HasSubstr("would replace the input"));
  EXPECT_THAT(refusal([&] { return cs::filter_with({input_}, {}, path("a.ply"), {.mark = 7, .indices = path("i")}); }),
              HasSubstr("give one or the other"));
  EXPECT_THAT(refusal([&] { return cs::filter_with({}, {}, path("a.ply"), {}); }), HasSubstr("no file to read"));
}

}  // namespace
}  // namespace library_test

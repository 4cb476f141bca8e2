#include <fmt/format.h>
#include <gtest/gtest.h>

#include "support/files.hpp"
#include "support/program.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view three_points = "x,y,z\n1,2,3\n4,5,6\n7,8,9\n";

class Outputs : public testing::Test {
 protected:
  /// In the scratch folder.
  [[nodiscard]] Outcome run(const std::string& arguments) const {
    return run_shell(fmt::format("cd {} && ({} {})", word(scratch_.path()), program(), arguments));
  }
  [[nodiscard]] fs::path path(const std::string& name) const { return scratch_.path() / name; }

  ScratchDir scratch_;
  fs::path input_ = scratch_.write("in.csv", three_points);
};

TEST_F(Outputs, HaveTheFieldsAndTheTypeThatAreAskedFor) {
  EXPECT_EQ(run("filter --fields z,y,x,neighbours in.csv --radius 6:2 -o out.csv").status, 0);
  EXPECT_EQ(read_bytes(path("out.csv")), "z,y,x,neighbours\n6,5,4,2\n");
  EXPECT_EQ(run("filter in.csv --float32 -o out.pcd").status, 0);
  EXPECT_TRUE(read_bytes(path("out.pcd")).find("SIZE 4 4 4\n") != std::string::npos);
}

TEST_F(Outputs, IndicesNeverReplaceAnInputOrARecipe) {
  const std::string recipe = read_bytes(source_dir() / "assets/recipes/aerial-vegetation.json");
  scratch_.write("recipe.json", recipe);
  for (const std::string name : {"in.csv", "recipe.json"}) {
    const Outcome outcome = run("filter in.csv -o out.ply --force --recipe recipe.json --indices ./" + name);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.error, fmt::format("cloudsieve: --indices ./{0} would replace the input {0}\n", name));
  }
  EXPECT_EQ(read_bytes(input_), three_points);
  EXPECT_EQ(read_bytes(path("recipe.json")), recipe);
  EXPECT_FALSE(exists(path("out.ply")));
}

TEST_F(Outputs, TheDifferenceNeverReplacesTheReference) {
  ASSERT_EQ(run("render in.csv --size 32x32 -o view.diff.png").status, 0);
  const std::string reference = read_bytes(path("view.diff.png"));
  EXPECT_EQ(run("render in.csv --size 32x32 --background light -o view.png --reference view.diff.png").status, 2);
  EXPECT_TRUE(read_bytes(path("view.diff.png")) == reference);
}

TEST_F(Outputs, AReportThatCannotBeWrittenIsAFailure) {
  for (const std::string command : {"filter in.csv --each -o out", "filter in.csv -o out.csv --json", "info in.csv"}) {
    const Outcome outcome = run(command + " >/dev/full");
    EXPECT_EQ(outcome.status, 1) << command;
    EXPECT_EQ(outcome.error, "cloudsieve: cannot write to standard output\n") << command;
  }
}

TEST_F(Outputs, ADanglingLinkIsWrittenThrough) {
  fs::create_directory(path("store"));
  fs::create_symlink("store/next.csv", path("out.csv"));
  fs::create_symlink("../store/real.csv", path("store/next.csv"));
  EXPECT_EQ(run("filter in.csv -o out.csv").status, 0);
  EXPECT_TRUE(is_symlink(path("out.csv")) && is_symlink(path("store/next.csv")));
  EXPECT_EQ(read_bytes(path("store/real.csv")), three_points);

  fs::create_symlink("unmounted/real.csv", path("lost.csv"));
  EXPECT_EQ(run("filter in.csv -o lost.csv").error, "cloudsieve: lost.csv: the folder unmounted does not exist\n");
  EXPECT_TRUE(is_symlink(path("lost.csv")));
}

TEST_F(Outputs, ThePointsAndTheIndicesCannotMeetThroughALink) {
  fs::create_symlink("out.csv", path("indices.txt"));
  EXPECT_EQ(run("filter in.csv -o out.csv --indices indices.txt --force").status, 2);
  EXPECT_FALSE(exists(path("out.csv")));
}

}  // namespace
}  // namespace cloudsieve

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/files.hpp"
#include "support/program.hpp"

namespace cloudsieve {
namespace {

using testing::HasSubstr;

/// A pair, a stray, and the corners of a box of 2 by 4 by 1.
constexpr std::string_view scene =
    "x,y,z\n20,0,0\n21,0,0\n50,0,0\n0,0,0\n2,0,0\n0,4,0\n2,4,0\n0,0,1\n2,0,1\n0,4,1\n2,4,1\n";
const std::string header =
    "cluster,points,min_x,min_y,min_z,max_x,max_y,max_z,centroid_x,centroid_y,centroid_z,centre_x,centre_y,centre_z,"
    "length,width,height,yaw_degrees\n";
const std::string rows = "0,8,0,0,0,2,4,1,1,2,0.5,1,2,0.5,4,2,1,90\n1,2,20,0,0,21,0,0,20.5,0,0,20.5,0,0,1,0,0,0\n";

class BoxesFlag : public testing::Test {
 protected:
  [[nodiscard]] Outcome run(const std::string& arguments) const {
    return run_shell(fmt::format("cd {} && {} {}", word(scratch_.path()), program(), arguments));
  }
  [[nodiscard]] std::string contents(const std::string& name) const { return read_bytes(scratch_.path() / name); }

  ScratchDir scratch_;
  std::filesystem::path input_ = scratch_.write("in.csv", scene);
};

TEST_F(BoxesFlag, WritesARowForEachCluster) {
  const Outcome info = run("info in.csv --cluster 4:2 --boxes a.csv --json");
  EXPECT_EQ(nlohmann::json::parse(info.out)["steps"][0]["clusters"].dump(), "2");
  EXPECT_EQ(contents("a.csv"), header + rows);

  ASSERT_EQ(run("filter in.csv --cluster 4:2 -o out.ply --boxes b.JSON").status, 0);
  const auto boxes = nlohmann::json::parse(contents("b.JSON"));
  ASSERT_EQ(boxes.size(), 2);
  EXPECT_EQ(boxes[0]["length"], 4);
  EXPECT_EQ(boxes[1]["centroid_x"], 20.5);

  // The saved field is enough.
  ASSERT_EQ(run("info out.ply --boxes c.csv").status, 0);
  EXPECT_EQ(contents("c.csv"), header + rows);
}

TEST_F(BoxesFlag, NoClusterMakesAnEmptyList) {
  ASSERT_EQ(run("info in.csv --cluster 4:99 --boxes a.csv").status, 0);
  ASSERT_EQ(run("info in.csv --cluster 4:99 --boxes a.json").status, 0);
  EXPECT_EQ(contents("a.csv"), header);
  EXPECT_EQ(nlohmann::json::parse(contents("a.json")), nlohmann::json::array());
}

TEST_F(BoxesFlag, ARefusalLosesAndLeavesNothing) {
  scratch_.write("old.csv", "old");
  for (const auto& [arguments, cause] :
       {std::pair{"filter in.csv -o out.csv --boxes new.csv", "--cluster 0.5:10"},
        {"filter in.csv --cluster 4:2 -o out.csv --boxes old.csv", "--force replaces it"},
        {"filter in.csv --cluster 4:2 -o out.csv --boxes ./out.csv", "a file of its own"},
        {"filter in.csv --cluster 4:2 -o out.csv --indices new.csv --boxes new.csv", "a file of its own"},
        {"info in.csv --cluster 4:2 --boxes in.csv --force", "would replace the input"},
        {"info in.csv --cluster 4:2 --boxes new.txt", "must end in .csv or .json"}}) {
    const Outcome outcome = run(arguments);
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.error, HasSubstr(cause));
  }
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(scratch_.path())), 2);
  EXPECT_EQ(contents("in.csv"), scene);
  EXPECT_EQ(contents("old.csv"), "old");
  EXPECT_EQ(run("info in.csv --cluster 4:2 --boxes old.csv --force").status, 0);
  EXPECT_EQ(contents("old.csv"), header + rows);
}

}  // namespace
}  // namespace cloudsieve

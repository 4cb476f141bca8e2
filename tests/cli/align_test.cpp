#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/rigid.hpp"
#include "steps/matrix_file.hpp"
#include "steps/transforms.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"
#include "support/program.hpp"

namespace cloudsieve {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class AlignCommand : public InEachMode {
 protected:
  /// Of the step, and then of the run.
  std::pair<json, Outcome> entry_of(const std::string& arguments) {
    const Outcome outcome = run_program(fmt::format("{} --json --backend {}", arguments, backend()));
    EXPECT_EQ(outcome.status, 0) << outcome.error;
    return {json::parse(outcome.out)["steps"].back(), outcome};
  }
  std::string file(const char* name) { return word(scratch_.path() / name); }

  ScratchDir scratch_;
};
RUN_IN_EACH_MODE(AlignCommand);

TEST_P(AlignCommand, TheCorpusPairsAlignFromNoGuess) {
  const std::filesystem::path folder = corpus_dir() / "pairs";
  if (!exists(folder)) GTEST_SKIP() << "no corpus at " << folder;
  for (const auto& [name, most_shift, most_degrees] : {std::tuple{"split", 0.001, 0.02}, {"velodyne", 0.02, 0.3}}) {
    const std::string stem = folder / name;
    const Matrix truth = matrix_of(read_matrix(stem + "_T.txt"));
    for (const double reach : {0.5, 1.0, 2.0, 5.0}) {
      SCOPED_TRACE(fmt::format("{} {}", name, reach));
      const auto [entry, outcome] = entry_of(fmt::format("info {} --against {} --align {}", word(stem + "_source.ply"),
                                                         word(stem + "_target.ply"), reach));
      const Matrix found = matrix_of(entry["matrix"].get<std::vector<double>>());
      EXPECT_LT(distance_between(moved_by(found, {}), moved_by(truth, {})), most_shift);
      Matrix back{};
      for (std::size_t i = 0; i < 9; ++i) back[i / 3][i % 3] = truth[i % 3][i / 3];
      EXPECT_LT(degrees_turned(back * found), most_degrees);
      EXPECT_GT(entry["overlap"], 0.9);
      EXPECT_EQ(outcome.error, "");
    }
  }
}

TEST_P(AlignCommand, ASavedMatrixMovesAnotherRunAsTheFitDid) {
  const std::string rough = "sample:20000 --translate 3,-2,1";
  const auto [entry, outcome] =
      entry_of(fmt::format("filter {} --class 2 --against sample:20000 --align 10:whole -o {} --save-matrix {}", rough,
                           file("fitted.ply"), file("pose.txt")));
  EXPECT_EQ(entry["kept"], 20000);
  EXPECT_NEAR(entry["shift"].get<double>(), std::hypot(3, 2, 1), 0.05);
  // The file has the translation too, which the fit takes back.
  EXPECT_LT(degrees_turned(matrix_of(read_matrix(scratch_.path() / "pose.txt"))), 0.01);
  const json fitted = json::parse(outcome.out)["bounds"];
  const json again = json::parse(entry_of("info sample:20000 --matrix-file " + file("pose.txt")).second.out)["bounds"];
  for (const char* end : {"min", "max"}) {
    for (std::size_t axis = 0; axis < 3; ++axis)
      EXPECT_NEAR(again[end][axis].get<double>(), fitted[end][axis].get<double>(), 1e-6);
  }
}

TEST(MatrixFiles, AreNotWrittenOverOtherFilesNorForWhatNoMatrixDoes) {
  const ScratchDir scratch;
  const std::string cloud = word(scratch.write("a.xyz", "1 2 3\n"));
  const std::string pose = word(scratch.write("pose.txt", "1 0 0 5\n0 1 0 0\n0 0 1 0\n"));
  const std::string fresh = word(scratch.path() / "new.txt");
  for (const auto& [flags, message] : std::vector<std::pair<std::string, std::string>>{
           {fmt::format("info {} --save-matrix {}", cloud, pose), "--force"},
           {fmt::format("info {0} --save-matrix {0} --force", cloud), "--save-matrix"},
           {fmt::format("info sample:9 --against {0} --save-matrix {0} --force", cloud), "a.xyz"},
           {fmt::format("filter {0} -o {1} --save-matrix {1}", cloud, fresh), "--save-matrix"},
           {fmt::format("info {} --set x=y*y --save-matrix {}", cloud, fresh), "no matrix says"},
           {fmt::format("info {0} --matrix-file {0}", cloud), "3 numbers in 1 rows"}}) {
    const Outcome outcome = run_program(flags + " --backend cpu");
    EXPECT_NE(outcome.status, 0) << flags;
    EXPECT_THAT(outcome.error, HasSubstr(message)) << flags;
  }
  EXPECT_EQ(read_bytes(scratch.path() / "a.xyz"), "1 2 3\n");
  EXPECT_FALSE(exists(scratch.path() / "new.txt"));
}

}  // namespace
}  // namespace cloudsieve

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "support/files.hpp"
#include "support/modes.hpp"
#include "support/program.hpp"

namespace cloudsieve {
namespace {

using nlohmann::json;
using testing::HasSubstr;

json run_json(const std::string& arguments) {
  const Outcome outcome = run_program(arguments + " --json");
  EXPECT_EQ(outcome.status, 0) << arguments << "\n" << outcome.error;
  return json::parse(outcome.out);
}

void expect_failure(const std::string& arguments, int status, const std::string& message) {
  const Outcome outcome = run_program(arguments);
  EXPECT_EQ(outcome.status, status) << arguments;
  EXPECT_THAT(outcome.error, HasSubstr(message)) << arguments;
  EXPECT_EQ(outcome.out, "") << arguments;
}

class CommandLine : public InEachMode {
 protected:
  [[nodiscard]] std::string path(const std::string& name) const { return word(scratch_.path() / name); }

  ScratchDir scratch_;
  std::string five_ =
      word(scratch_.write("five.csv", "x,y,z,intensity\n1,2,3,10\n4,5,6,20\nnan,0,0,30\n-1,8,9,40\n0,0,12,50\n"));
};
RUN_IN_EACH_MODE(CommandLine);

TEST_P(CommandLine, InfoDescribesTheKeptPoints) {
  const json report =
      run_json(fmt::format("info {} --range Z::9 --range intensity:20: --backend {}", five_, backend()));
  EXPECT_EQ(report["points"], 5);
  EXPECT_EQ(report["finite"], 4);
  EXPECT_EQ(report["kept"], 2);
  EXPECT_EQ(report["backend"], backend());
  EXPECT_EQ(report["bounds"], json::parse(R"({"min": [-1, 5, 6], "max": [4, 8, 9]})"));
  EXPECT_EQ(report["fields"][3]["name"], "intensity");
  EXPECT_EQ(report["fields"][3]["min"], 20);
  EXPECT_EQ(report["fields"][3]["max"], 40);
  EXPECT_EQ(report["steps"],
            json::parse(R"([{"step": "range Z::9", "kept": 3}, {"step": "range intensity:20:", "kept": 2}])"));
  EXPECT_TRUE(run_json(fmt::format("--backend {} info {} --range z:99:", backend(), five_))["bounds"].is_null());
}

TEST_P(CommandLine, FilterWritesTheSurvivorsAndReplacesOnlyByForce) {
  const std::string filter = fmt::format("filter {} -o {} --backend {} ", five_, path("out.csv"), backend());
  EXPECT_EQ(run_json(filter + "--range z:6:9 --indices " + path("kept.txt"))["kept"], 2);
  const std::string written = "x,y,z,intensity\n4,5,6,20\n-1,8,9,40\n";
  EXPECT_EQ(read_bytes(scratch_.path() / "out.csv"), written);
  EXPECT_EQ(read_bytes(scratch_.path() / "kept.txt"), "1\n3\n");
  expect_failure(filter, 1, "--force");
  expect_failure(filter + "--force --range w::", 1, R"(no field "w")");
  EXPECT_EQ(read_bytes(scratch_.path() / "out.csv"), written);
  EXPECT_EQ(run_json(filter + "--force")["kept"], 4);
}

TEST_P(CommandLine, TheSampleSurvivesBeingSaved) {
  const std::string with = " --backend " + backend();
  const json filtered = run_json("filter sample:50000 --range z:p10:p90 -o " + path("sample.laz") + with);
  const json saved = run_json("info " + path("sample.laz") + with);
  EXPECT_EQ(saved["points"], filtered["kept"]);
  EXPECT_EQ(saved["bounds"], filtered["bounds"]);
}

TEST_P(CommandLine, TheCorpusStepsHold) {
  if (!std::filesystem::exists(corpus_dir())) GTEST_SKIP() << "no corpus at " << corpus_dir();
  int checked = 0;
  for (const auto& row : read_tsv(corpus_dir() / "STEPS.tsv")) {
    SCOPED_TRACE(row.at("file") + " " + row.at("steps"));
    const json report = run_json(
        fmt::format("info {} {} --backend {}", word(corpus_dir() / row.at("file")), row.at("steps"), backend()));
    EXPECT_NEAR(report["kept"].get<double>(), std::stod(row.at("kept")), std::stod(row.at("tolerance")));
    for (int i = 0; i < 6 && !row.at("min_x").empty(); ++i) {
      const std::string end = i < 3 ? "min" : "max";
      const double expected = std::stod(row.at(end + "_" + "xyz"[i % 3]));
      EXPECT_NEAR(report["bounds"][end][i % 3].get<double>(), expected, 1e-9 * std::abs(expected));
    }
    ++checked;
  }
  EXPECT_GE(checked, 22);
}

TEST_P(CommandLine, StepsRunInTheOrderGivenFromFlagsAndRecipes) {
  const std::string recipe =
      word(scratch_.write("r.json", R"({"cloudsieve_recipe": 1, "steps": [{"translate": [0, 0, -6]}]})"));
  const json report = run_json(
      fmt::format("info {} --range z:4: --recipe {} --range z::0 --invert --backend {}", five_, recipe, backend()));
  EXPECT_EQ(report["bounds"], json::parse(R"({"min": [-1, 0, 3], "max": [0, 8, 6]})"));
  EXPECT_EQ(report["fields"][3]["max_point"], json::parse(R"({"index": 4, "position": [0, 0, 6]})"));
  EXPECT_GT(
      run_json("info sample:20000 --recipe " + word(source_dir() / "assets/recipes/aerial-vegetation.json"))["kept"],
      0);
}

TEST_P(CommandLine, MarkKeepsRejectedPointsAndScoresAreWrittenOnRequest) {
  const std::string filter =
      fmt::format("filter {} -o {} --force --backend {} --radius 6:1 ", five_, path("out.csv"), backend());
  run_json(filter + "--mark 7");
  EXPECT_EQ(read_bytes(scratch_.path() / "out.csv"),
            "x,y,z,intensity,classification\n1,2,3,10,0\n4,5,6,20,0\n-1,8,9,40,7\n0,0,12,50,7\n");
  run_json(filter + "--scores");
  EXPECT_EQ(read_bytes(scratch_.path() / "out.csv"), "x,y,z,intensity,neighbours\n1,2,3,10,1\n4,5,6,20,1\n");
}

TEST_P(CommandLine, AStreamedFileGivesTheSameReportAndPointsAsALoadedOne) {
  run_json("filter sample:2500000 -o " + path("in.las"));
  const std::string rest =
      fmt::format("{} --range intensity:900: --translate 1,2,3 --backend {}", path("in.las"), backend());
  const json streamed = run_json("filter -o " + path("streamed.las") + " " + rest);
  json loaded = run_json("info " + rest);
  for (const char* of_info_alone : {"format", "las", "density"}) loaded.erase(of_info_alone);
  EXPECT_EQ(streamed, loaded);
  // A percentile needs the whole file.
  run_json("filter -o " + path("loaded.las") + " " + rest + " --range z:p0:");
  EXPECT_EQ(run_shell("cmp " + path("streamed.las") + " " + path("loaded.las")).status, 0);
}

TEST_P(CommandLine, EachGoesOnPastABadFileAndResumes) {
  const std::string files = fmt::format("{} {} {}", five_, word(scratch_.write("bad.las", "LASF")),
                                        word(scratch_.write("one.xyz", "1 2 30\n")));
  const auto statuses = [&](const std::string& flags) {
    const Outcome outcome = run_program(fmt::format("filter {} --each -o {} --format ply --range z:9: --backend {} {}",
                                                    files, path("out"), backend(), flags));
    EXPECT_EQ(outcome.status, 1);
    std::string words;
    std::istringstream lines(outcome.out);
    for (std::string line; std::getline(lines, line);) words += json::parse(line)["status"].get<std::string>() + " ";
    return words;
  };
  EXPECT_EQ(statuses(""), "written failed written ");
  EXPECT_EQ(run_json("info " + path("out/five.ply"))["points"], 2);
  std::filesystem::remove(scratch_.path() / "out/one.ply");
  EXPECT_EQ(statuses("--resume"), "skipped failed written ");
  expect_failure("filter a/t.las b/t.las --each -o " + path("out"), 2, "both");
}

TEST_P(CommandLine, BenchTimesTheFramesThatWereAskedFor) {
  const json result = run_json("bench --points 20000 --frames 7 --size 160x90 --baseline --backend " + backend());
  EXPECT_EQ(result["points"], 20000);
  EXPECT_EQ(result["frame"]["frames"], 7);
  EXPECT_EQ(result["baseline"]["frames"], 10);
  EXPECT_LE(result["frame"]["median_ms"], result["frame"]["p99_ms"]);
}

TEST_P(CommandLine, DoctorNamesTheMode) {
  EXPECT_THAT(run_program("doctor --backend " + backend()).out, testing::ContainsRegex("mode +" + backend() + ", on"));
}

TEST(CommandLineSession, IsWhatItsFlagsWouldDrawAndLaterFlagsChangeIt) {
  const ScratchDir scratch;
  const std::string session = word(scratch.write(
      "work.json", R"({"cloudsieve_session": 1, "files": [{"path": "sample:20000"}], "steps": [{"range": "z::250"}],
                       "look": {"color": "intensity", "legend": true, "smooth": true}})"));
  const std::string by_flags = word(scratch.path() / "flags.png");
  ASSERT_EQ(run_program("render sample:20000 --range z::250 --class 2 --color intensity --legend --size 320x200 -o " +
                        by_flags)
                .status,
            0);
  const std::string command = fmt::format("render {} --class 2 --size 320x200 -o {} --reference {}", session,
                                          word(scratch.path() / "session.png"), by_flags);
  EXPECT_EQ(run_program(command).status, 3);
  EXPECT_EQ(run_program(command + " --no-smooth").status, 0);
  expect_failure("info " + session, 2, "only the viewer and render open a session");
  expect_failure(command + " --point-size 0", 2, "--point-size 0: expected a number from 0.1 to 8");
}

TEST(CommandLineErrors, NameTheCauseAndSetTheStatus) {
  const ScratchDir scratch;
  const std::string picture = word(scratch.path() / "out.png");
  expect_failure("info missing.laz", 1, "missing.laz");
  expect_failure("missing.laz", 1, "missing.laz");
  expect_failure("info " + word(scratch.write("cut.las", "LASF")), 1, "cut.las");
  expect_failure("info sample:10 --range intensty:1:", 1, R"(did you mean "intensity"?)");
  expect_failure("render sample:10 --color nothing -o " + picture, 1, R"(no field "nothing")");
  expect_failure("render sample:10 --reference missing.png -o " + picture, 1, "missing.png");
  expect_failure("info", 2, "FILE");
  expect_failure("info sample --rnage z::", 2, "--rnage");
  expect_failure("info sample:-1", 2, "whole number");
  expect_failure("info sample:1e10", 2, "4,294,967,294");
  expect_failure("info sample --backend gpu", 2, "auto|cuda|cuda-copy|cpu");
  expect_failure("render sample --size 0x9 -o " + picture, 2, "WxH");
  expect_failure("render sample -o scan.laz", 2, ".png");
  EXPECT_FALSE(std::filesystem::exists(scratch.path() / "out.png"));
}

}  // namespace
}  // namespace cloudsieve

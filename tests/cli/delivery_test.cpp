// Checking a delivery of tiles with `info`, and --each as a person at a terminal sees it.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <functional>
#include <nlohmann/json.hpp>
#include <random>

#include "support/files.hpp"
#include "support/program.hpp"

namespace cloudsieve {
namespace {

using Json = nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;

class Delivery : public testing::Test {
 protected:
  /// Random points, 4 to a unit of area, on the part of a square of `side_` that `covers` takes. Those in its western
  /// quarter are water, and the others ground.
  void write(const std::string& name, const std::string& flags,
             const std::function<bool(double, double)>& covers = {}) const {
    std::mt19937 random(7);
    std::uniform_real_distribution<double> along(0, side_);
    std::string csv = "x,y,z,classification\n";
    for (int i = 0; i < 4 * side_ * side_; ++i) {
      const double x = (side_ * (i % 4) + along(random)) / 4;
      const double y = along(random);
      if (!covers || covers(x, y))
        csv += fmt::format("{:.2f},{:.2f},1,{}\n", 500'003 + x, 5'400'007 + y, i % 4 == 0 ? 9 : 2);
    }
    scratch_.write("points.csv", csv);
    std::filesystem::create_directories((scratch_.path() / name).parent_path());
    const Outcome written = run(fmt::format("filter points.csv -o {} {}", name, flags));
    ASSERT_EQ(written.status, 0) << written.error;
  }

  /// Two good tiles, one that is cut short, and a note.
  void write_tiles() const {
    write("tiles/t2.laz", "--crs EPSG:25832 --las-scale 0.01");
    write("tiles/t10.las", "--class 2 --las-scale 0.01");
    scratch_.write("tiles/t3.las", read_bytes(scratch_.path() / "tiles/t10.las").substr(0, 5000));
    scratch_.write("tiles/readme.txt", "Flown in May\n");
  }

  [[nodiscard]] std::string command(const std::string& arguments) const {
    return fmt::format("cd {} && {} {} --backend cpu", word(scratch_.path()), program(), arguments);
  }
  [[nodiscard]] Outcome run(const std::string& arguments) const { return run_shell(command(arguments)); }
  [[nodiscard]] Json info(const std::string& arguments) const {
    return Json::parse(run("info --json " + arguments).out);
  }

  /// Both streams are in `out`.
  static Outcome on_a_terminal(const std::string& line) {
    Outcome outcome = run_shell(fmt::format("script -qec {} /dev/null </dev/null", word(line)));
    std::erase(outcome.out, '\r');
    return outcome;
  }

  ScratchDir scratch_;
  int side_ = 20;
};

TEST_F(Delivery, InfoGivesTheClassesAndTheHeadersFacts) {
  write("tile.laz", "--crs EPSG:25832 --las-scale 0.01,0.01,0.001");
  const Json report = info("tile.laz");
  EXPECT_EQ(report["classes"], Json({{"2", 1'200}, {"9", 400}}));
  // The LAS specification puts the version at byte 24 and the format at 104, whose top bit LASzip sets.
  const std::string header = read_bytes(scratch_.path() / "tile.laz");
  const std::string version = fmt::format("{:d}.{:d}", header[24], header[25]);
  EXPECT_EQ(report["las"]["version"], version);
  EXPECT_EQ(report["las"]["point_format"], header[104] & 0x7F);
  EXPECT_EQ(report["las"]["compressed"], true);
  EXPECT_EQ(report["las"]["scale"], Json({0.01, 0.01, 0.001}));

  const std::string text = run("info tile.laz").out;
  EXPECT_THAT(text, HasSubstr(fmt::format("LAZ {}, point format {}", version, header[104] & 0x7F)));
  EXPECT_THAT(text, HasSubstr("steps of 0.01, 0.01, 0.001 from "));
  EXPECT_THAT(text, ContainsRegex("9 +Water +400"));
  EXPECT_THAT(text, ContainsRegex("4(\\.0.)? points/m² over "));
  EXPECT_EQ(info("points.csv")["las"], nullptr);
}

TEST_F(Delivery, DensityIsOfTheGroundThatIsCovered) {
  const auto density = [&](const std::string& arguments) { return info(arguments)["density"]["value"].get<double>(); };
  side_ = 100;
  write("whole.las", "--crs EPSG:25832");
  EXPECT_NEAR(density("whole.las"), 4, 0.01);
  EXPECT_NEAR(density("whole.las --class 9"), 4, 0.02);

  // The cells along an edge are partly empty. Over their boxes, these two would have 2 and 1.1.
  write("lake.las", "", [](double x, double y) { return std::hypot(x - 50, y - 50) > 40; });
  EXPECT_NEAR(density("lake.las"), 4, 0.25);
  write("corridor.las", "", [](double x, double y) { return std::abs(x - y) < 15; });
  EXPECT_NEAR(density("corridor.las"), 4, 0.4);
  scratch_.write("stray.csv", "x,y,z\n0,0,0\n");
  EXPECT_NEAR(density("whole.las stray.csv"), 4, 0.15);
  EXPECT_EQ(info("stray.csv")["density"], nullptr);

  const Json in_feet = info("whole.las --crs EPSG:2992")["density"];
  EXPECT_EQ(in_feet["unit"], "foot");
  EXPECT_NEAR(in_feet["per_square_metre"].get<double>(), 4 / (0.3048 * 0.3048), 0.1);
  EXPECT_NEAR(info("whole.las --reproject EPSG:4326")["density"]["per_square_metre"].get<double>(), 4, 0.15);
}

TEST_F(Delivery, InfoTakesAFolderWholeOrFileByFile) {
  write_tiles();
  const Outcome each = run("info tiles --each");
  EXPECT_EQ(each.status, 1);
  std::istringstream lines(each.out);
  std::vector<std::string> seen;
  for (std::string line; std::getline(lines, line);) {
    const Json report = Json::parse(line);
    seen.push_back(
        fmt::format("{} {} {}", report.value("file", ""), report.value("status", ""), report.value("kept", 0)));
  }
  EXPECT_THAT(seen, testing::ElementsAre("tiles/t2.laz read 1600", "tiles/t3.las failed 0", "tiles/t10.las read 1200"));

  std::filesystem::remove(scratch_.path() / "tiles/t3.las");
  EXPECT_EQ(info("tiles")["classes"], Json({{"2", 2'400}, {"9", 400}}));
  EXPECT_EQ(run("filter tiles --each -o out").status, 0);
  EXPECT_EQ(info("out")["points"], 2'800);
}

TEST_F(Delivery, OnATerminalEachGivesALineAFileAndNamesThoseThatFailed) {
  write_tiles();
  const Outcome checked = on_a_terminal(command("info tiles --each"));
  EXPECT_EQ(checked.status, 1);
  for (const char* line :
       {"tiles/t2.laz +1,600 points +4(\\.0.)?/m² +LAZ 1\\.., point format . +EPSG:25832 +classes 2,9\n",
        "tiles/t3.las +failed: [^\n]*1,200 points", "tiles/t10.las [^\n]* no crs +classes 2\n",
        "\n2 read, 1 failed: 2,800 points\n", "Ground +2,400\n", "1 of 3 files failed:\n  tiles/t3.las\n$"})
    EXPECT_THAT(checked.out, ContainsRegex(line));

  const Outcome filtered = on_a_terminal(command("filter tiles --each --class 9 -o out"));
  for (const char* line : {"tiles/t2.laz +400 of 1,600 points\n",
                           "\n2 written, 1 failed: 400 of 2,800 points, in out\n", "failed:\n  tiles/t3.las\n$"})
    EXPECT_THAT(filtered.out, ContainsRegex(line));
  EXPECT_THAT(on_a_terminal(command("info tiles --each --json")).out, HasSubstr(R"({"file":"tiles/t2.laz",)"));
}

TEST_F(Delivery, OnATerminalEachShowsItsProgress) {
  write("a.las", "");
  // Progress shows only in a run that lasts. This one's first line meets a full pipe, which is read late.
  const std::string late_reader =
      "timeout 30 sh -c 'until [ -e out/a.las ]; do sleep 0.05; done'; sleep 0.4; cat >lines";
  const Outcome outcome =
      on_a_terminal(fmt::format("cd {} && {{ head -c 65536 /dev/zero; {}; }} | {{ {}; }}", word(scratch_.path()),
                                command("filter a.las points.csv --each -o out"), late_reader));
  EXPECT_THAT(outcome.out, ContainsRegex("file 2 of 2: [0-9]+%\033\\[K$"));
}

}  // namespace
}  // namespace cloudsieve

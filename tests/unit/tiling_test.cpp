// Tiled equals whole, and seamless equals merged, on seeded clouds with strays, duplicates and voids.

#include <gmock/gmock.h>

#include <random>

#include "pipeline/file_sink.hpp"
#include "pipeline/raster_sink.hpp"
#include "pipeline/report.hpp"
#include "pipeline/runner.hpp"
#include "pipeline/tiling/passes.hpp"
#include "support/clouds.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Texts = std::vector<std::string>;

/// Rolling ground of 60 by 40 with a void, blobs, a wire across all of it, a heap in one spot, and far strays.
std::vector<Point> scene(unsigned seed, double rise = 0) {
  std::mt19937 random(seed);
  const auto even = [&](double size) { return std::uniform_real_distribution(0.0, size)(random); };
  std::vector<Point> points;
  while (points.size() < 2500) {
    const double x = even(60);
    const double y = even(40);
    if (std::hypot(x - 20, y - 20) > 9) points.push_back({x, y, std::sin(x / 5) + even(0.1) + (x > 40 ? rise : 0)});
  }
  for (int blob = 0; blob < 8; ++blob) {
    const Point centre{even(60), even(40), 4 + even(6)};
    for (int i = 0; i < 60; ++i) points.push_back({centre[0] + even(2), centre[1] + even(2), centre[2] + even(2)});
  }
  for (int i = 0; i < 150; ++i) points.push_back({0.4 * i, 0.25 * i, 15});
  points.insert(points.end(), 300, {45, 10, 3});
  for (int i = 0; i < 100; ++i) points.push_back(points[random() % points.size()]);
  for (int i = 0; i < 12; ++i) points.push_back({even(3000) - 1500, even(3000) - 1500, even(200)});
  std::ranges::shuffle(points, random);
  return points;
}

const std::vector<Texts> recipes{
    {"range z:p10:p90"},
    {"range intensity:mean-sd:mean+0.5sd", "range x:p5:"},
    {"sor 8:1"},
    {"sor 40:0.2 label-rejected 7", "range classification::2"},
    {"radius 1.5:4"},
    {"voxel 2"},
    {"voxel 3:centroid", "sor 3:1"},
    {"normals 6", "range nz:p20:"},
    {"shape 10"},
    {"cluster 1.2:3"},
    {"range z:2:", "cluster 0.9:20:200 invert"},
    {"range z::1.2 label-kept 2", "hag"},
    {"where index % 3 != 0", "rotate z:30", "sor 4:0", "radius 2:3"},
    {"range z:1000:", "sor 8:2", "cluster 1:1", "range x:p1:"},
};

std::string described(const Report& report) {
  std::string text = fmt::format("{} {} {}\n", report.points, report.finite, report.kept);
  for (const Report::OfStep& step : report.steps) {
    text += fmt::format("{} {} {}", step.text, step.kept, step.selected.value_or(0));
    for (const Finding& finding : step.findings.values) text += ' ' + to_text(finding);
  }
  for (const auto& [field, keys, holders] : report.fields) {
    if (!keys.empty())
      text += fmt::format("\n{} {} {} {} {}", field.name, keys.low, keys.high, holders[0].source_index,
                          holders[1].source_index);
  }
  return text;
}

class Tiling : public InEachMode {
 protected:
  std::string write(const std::string& name, const std::vector<Point>& points,
                    Encoding encoding = {ScalarType::int32, 0.01, 0}) {
    Table table = table_of(points, encoding);
    std::vector<double> intensities;
    intensities.reserve(points.size());
    for (const Point& point : points)
      intensities.push_back(std::floor(std::fmod(std::abs(point[0] * 37 + point[1]), 900)));
    add_column(table, {"intensity", {ScalarType::uint16}}, intensities);
    write_cloud(table, Selection(points.size() / 8 + 1, 0xFF), path(name), {.force = true});
    return path(name);
  }
  /// Strips along x, of which the third is empty.
  Texts write_strips(const std::vector<Point>& points) {
    constexpr std::array<double, 6> edges{-1e9, 14, 14.5, 14.5, 45, 1e9};
    Texts files;
    for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
      std::vector<Point> own = points;
      std::erase_if(own, [&](const Point& point) { return point[0] < edges[i] || point[0] >= edges[i + 1]; });
      files.push_back(write(fmt::format("{}.laz", i), own));
    }
    return files;
  }
  [[nodiscard]] fs::path path(const std::string& name) const { return folder_.path() / name; }
  static Runner runner(const Texts& recipe, std::size_t tile) {
    return Runner({GetParam(), steps(recipe), tile == 0 ? 0U : 900U, nullptr, tile});
  }

  /// The report, and then the file.
  std::string outcome(const Texts& files, const Texts& recipe, std::size_t tile, const std::string& ending = ".npy") {
    FileSink file({path("out" + ending), {.force = true}, {.scores = true}});
    ReportSink report(ReportSink::Detail::fields);
    runner(recipe, tile).run({files}, {&file, &report});
    return described(report.report()) + fmt::format("\n{}", std::hash<std::string>{}(read_bytes(path("out" + ending))));
  }

  ScratchDir folder_;
};
RUN_IN_EACH_MODE(Tiling);

TEST_P(Tiling, GivesTheWholeRunsBytesAndReport) {
  std::vector<Point> with_gaps = scene(3);
  for (std::size_t i = 0; i < with_gaps.size(); i += 97) with_gaps[i][i % 3] = NAN;
  const std::array<std::pair<Texts, std::size_t>, 3> inputs{
      {{{write("one.laz", scene(1))}, 150},
       {write_strips(scene(2)), 600},
       {{write("floats.ply", with_gaps, {ScalarType::float32})}, 400}}};
  for (const auto& [files, tile] : inputs) {
    for (const Texts& recipe : recipes)
      EXPECT_EQ(outcome(files, recipe, tile), outcome(files, recipe, 0)) << files[0] << ": " << recipe[0];
  }
}

TEST_P(Tiling, ComparesWithAReferenceThatIsHeldOrSpilled) {
  const Texts now{write("now.laz", scene(4, 0.5))};
  const std::string before = write("before.laz", scene(5));
  const std::string cleaned = fmt::format(R"({{"files":["{}"],"steps":[{{"sor":"6:1"}}]}})", before);
  const std::string emptied = fmt::format(R"({{"files":["{}"],"steps":[{{"range":"z:999:"}}]}})", before);
  for (const std::string& reference : {before, cleaned, emptied}) {
    const Texts recipe{"against " + reference, "distance", "range distance::p90", "m3c2 3:2:4"};
    const std::string whole = outcome(now, recipe, 0);
    for (const std::size_t tile : {500, 10'000}) EXPECT_EQ(outcome(now, recipe, tile), whole) << reference << tile;
  }
}

TEST_P(Tiling, SeamlessFilesTogetherAreTheMergedCloud) {
  const Texts files = write_strips(scene(6));
  const auto rows_of = [&](const std::function<void(Sink&)>& run) {
    FileSink file({path("out.csv"), {.force = true}, {.scores = true}});
    run(file);
    const std::string text = read_bytes(path("out.csv"));
    return text.substr(text.find('\n') + 1);
  };
  for (const Texts& recipe : recipes) {
    Runner tiled = runner(recipe, 700);
    const auto passes = tiled.plan_passes({files});
    tiled.run_rounds(*passes);
    std::string together;
    for (std::size_t i = 0; i < files.size(); ++i)
      together += rows_of([&](Sink& file) { tiled.run(*passes, i, {&file}); });
    EXPECT_TRUE(together == rows_of([&](Sink& file) { runner(recipe, 0).run({files}, {&file}); })) << recipe[0];
  }
}

TEST_P(Tiling, GroundDiffersInAtMostOnePointInAThousand) {
  // Long enough for many tiles beside their margins, with roofs that their edges cut.
  std::mt19937 random(7);
  std::uniform_real_distribution even(0.0, 1.0);
  std::vector<Point> points(60'000);
  for (auto& [x, y, z] : points) {
    x = 1500 * even(random);
    y = 40 * even(random);
    const bool is_roof = std::fmod(x, 47) < 14 && y > 10 && y < 26;
    z = 6 * std::sin(x / 40) + (is_roof ? 7 : even(random) < 0.15 ? 12 * even(random) : 0.05 * even(random));
  }
  const Texts files{write("strip.laz", points)};
  const auto classes = [&](std::size_t tile) {
    outcome(files, {"ground auto"}, tile, ".las");
    const Table table = read_cloud(std::array{path("out.las")});
    return table.columns[require_field(table.fields(), "classification", "")];
  };
  const Column whole = classes(0);
  const Column tiled = classes(20'000);
  std::size_t differing = 0;
  for (std::size_t i = 0; i < points.size(); ++i) differing += whole.value(i) != tiled.value(i) ? 1 : 0;
  EXPECT_LE(differing, points.size() / 1000);
  EXPECT_GT(std::ranges::count(whole.stored<std::uint8_t>(), 1), 10'000);
}

TEST_P(Tiling, PlansALasFileFromAllOfItsPoints) {
  // Only the last points need a finer grid, and a class that the first's format could not hold.
  std::vector<Point> points = scene(8);
  for (Point& point : points) point = {std::rint(point[0]), std::rint(point[1]), std::rint(point[2])};
  points.push_back({1.2345, 2, 500});
  const Texts plain{write("in.ply", points, {ScalarType::float64})};
  EXPECT_EQ(outcome(plain, {"radius 2:0"}, 500, ".laz"), outcome(plain, {"radius 2:0"}, 0, ".laz"));

  Table old_format = table_of(points, {ScalarType::int32, 0.01, 0});
  old_format.add({"scan_angle_rank", {ScalarType::int8}});
  write_cloud(old_format, Selection(points.size(), 0xFF), path("old.las"));
  const Texts recipe{"radius 2:0", "range z:400: label-kept 200"};
  EXPECT_EQ(outcome({path("old.las")}, recipe, 500, ".las"), outcome({path("old.las")}, recipe, 0, ".las"));
}

TEST_P(Tiling, MakesTheSameRaster) {
  const Texts files = write_strips(scene(9));
  const auto raster = [&](std::size_t tile) {
    RasterSink sink({.cell = 2}, {path("out.tif"), true});
    runner({"sor 8:0.5"}, tile).run({files}, {&sink});
    return read_bytes(path("out.tif"));
  };
  EXPECT_TRUE(raster(400) == raster(0));
}

TEST_P(Tiling, RefusesAStepThatNeedsEverythingByName) {
  const Texts files{write("in.laz", scene(1))};
  EXPECT_THAT(error_of([&] { outcome(files, {"sor 8:2", "plane 0.1"}, 500); }),
              HasSubstr(R"(the step "plane 0.1" needs all the points at once)"));
  EXPECT_FALSE(exists(path("out.npy")));
}

TEST_P(Tiling, LeavesNoFileWhenItIsCancelled) {
  const Files files{{write("in.laz", scene(1))}};
  for (const double moment : {0.1, 0.4, 0.9}) {
    FileSink file({path("out.laz")});
    const auto cancel = [&](double done) {
      if (done > moment) throw Cancelled();
    };
    EXPECT_THROW(runner({"sor 8:2"}, 500).run(files, {&file}, cancel), Cancelled);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder_.path()), {}), 1);
  }
}

}  // namespace
}  // namespace cloudsieve

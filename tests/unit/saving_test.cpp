#include "pipeline/saving.hpp"

#include <cstdlib>

#include "core/error.hpp"
#include "formats/write.hpp"
#include "support/clouds.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"

namespace cloudsieve {
namespace {

constexpr int tile_points = 3000;

/// Point i of the tiles together.
Point point_at(int i) { return {1000.0 + i, 0.25 * (i % 7), 1.0 * (i % 100)}; }

class Saving : public InEachMode {
 protected:
  /// Three tiles, each on a grid of its own, opened with room for a tenth.
  Source open_tiles(Engine& engine, const std::string& ending, const char* capacity = "900") {
    for (int tile = 0; tile < 3; ++tile) {
      std::vector<Point> points;
      for (int i = tile * tile_points; i < (tile + 1) * tile_points; ++i) points.push_back(point_at(i));
      files_.push_back(folder_.path() / fmt::format("{}{}", tile, ending));
      write_cloud(table_of(points, {ScalarType::int32, 0.01, 500.0 * tile}), Selection(tile_points, 0xFF),
                  files_.back(), {.force = true});
    }
    setenv("CLOUDSIEVE_CAPACITY", capacity, 1);
    const Capacity room = capacity_of(*engine.device);
    unsetenv("CLOUDSIEVE_CAPACITY");
    return read_source(files_, {}, room);
  }

  static std::vector<Point> points_in(const std::filesystem::path& file) {
    const Table table = read_cloud({&file, 1});
    std::vector<Point> points(table.size);
    for (std::size_t i = 0; i < 3 * table.size; ++i)
      points[i / 3][i % 3] = std::rint(1000 * table.columns[i % 3].value(i / 3)) / 1000;
    return points;
  }

  ScratchDir folder_;
  std::vector<std::string> files_;
};

TEST_P(Saving, TakesEveryPointOfTheSourceThroughTheSteps) {
  Engine engine(GetParam(), Graphics::none);
  for (const auto& [input, output] :
       {std::pair{".laz", "a.las"}, {".las", "b.ply"}, {".csv", "c.laz"}, {".ply", "d.csv"}}) {
    for (const bool whole : {false, true}) {
      for (const double shift : {0.0, 0.5}) {
        SCOPED_TRACE(fmt::format("{} to {}, whole {}, shift {}", input, output, whole, shift));
        files_.clear();
        SaveJob job;
        {
          Pipeline pipeline(engine, open_tiles(engine, input, whole ? "" : "900"));
          EXPECT_EQ(pipeline.cloud().layout().points, whole ? 9000 : 900);
          pipeline.set_steps(steps({"range z:10:19"}));
          pipeline.apply();
          pipeline.set_steps(shift != 0 ? steps({"where y > 0", "translate 0.5,0,0"}) : steps({"where y > 0"}));
          pipeline.hide({1});
          job = prepare_save(pipeline, {folder_.path() / output, {.force = true}}, pipeline.all_steps());
        }
        const SaveResult result = job({});
        std::vector<Point> expected;
        for (int i = 0; i < 3 * tile_points; ++i) {
          const auto [x, y, z] = point_at(i);
          if (i / tile_points != 1 && z >= 10 && z <= 19 && y > 0) expected.push_back({x + shift, y, z});
        }
        EXPECT_EQ(result.kept, expected.size());
        EXPECT_EQ(points_in(folder_.path() / output), expected);
      }
    }
  }
}

TEST_P(Saving, SettlesPercentilesOverTheSourceAndHeedsItsChanges) {
  Engine engine(GetParam(), Graphics::none);
  Pipeline pipeline(engine, open_tiles(engine, ".las"));
  const std::filesystem::path output = folder_.path() / "out.las";
  const auto refusal = [&] { return error_of([&] { prepare_save(pipeline, {output}, pipeline.steps())({}); }); };
  pipeline.hide({0});
  EXPECT_EQ(prepare_save(pipeline, {folder_.path() / "low.las"}, steps({"range x::p10"}))({}).kept, 600);
  EXPECT_EQ(points_in(folder_.path() / "low.las").back(), point_at(tile_points + 599));
  pipeline.hide({});
  const SaveResult shown = prepare_save(pipeline, {folder_.path() / "shown.las"})({});
  EXPECT_EQ(points_in(folder_.path() / "shown.las").size(), 900);
  EXPECT_TRUE(shown.warnings.at(0).ends_with("a subset of 900 of the 9,000 points"));

  EXPECT_THROW(prepare_save(pipeline, {output}, pipeline.steps())([](double done) {
                 if (done > 0.5) throw Cancelled();
               }),
               Cancelled);
  std::filesystem::last_write_time(files_[2], {});
  EXPECT_TRUE(refusal().ends_with("2.las: it has changed or gone since it was opened; open it again"));
  EXPECT_FALSE(exists(output));
}

TEST_P(Saving, WritesAnEmptyFileWhenEveryPartIsHidden) {
  Engine engine(GetParam(), Graphics::none);
  Pipeline pipeline(engine, open_tiles(engine, ".las"));
  pipeline.hide({0, 1, 2});
  EXPECT_EQ(prepare_save(pipeline, {folder_.path() / "out.laz"}, pipeline.steps())({}).kept, 0);
  EXPECT_TRUE(points_in(folder_.path() / "out.laz").empty());
}

RUN_IN_EACH_MODE(Saving);

}  // namespace
}  // namespace cloudsieve

#include "formats/atlas.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

#include "document/sight.hpp"
#include "formats/box_cache.hpp"
#include "formats/write.hpp"
#include "support/clouds.hpp"
#include "support/files.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

constexpr int side = 1000;
constexpr std::uint64_t room = 600'000;

/// Point i of a grid, row by row.
Point point_at(std::uint64_t i) {
  const std::uint64_t row = i / side;
  return {1.0 * (i % side), 1.0 * row, 0.5 * (i % 7)};
}

class AtlasOfAGrid : public testing::Test {
 protected:
  void SetUp() override { setenv("XDG_CACHE_HOME", (folder_.path() / "cache").c_str(), 1); }
  void TearDown() override { unsetenv("XDG_CACHE_HOME"); }

  fs::path write(const std::string& name, int first_row = 0, int rows = side) {
    std::vector<Point> points(std::size_t{1} * rows * side);
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = point_at(std::size_t{1} * first_row * side + i);
    write_cloud(table_of(points, {ScalarType::int32, 0.01, 0}), Selection(points.size(), 0xFF), folder_.path() / name);
    return folder_.path() / name;
  }

  static std::shared_ptr<Atlas> open(const std::vector<fs::path>& files, std::uint64_t capacity = room) {
    return Atlas::open(files, {}, [=](auto) { return capacity; }, UINT64_MAX);
  }

  /// Looks down on the box until there is nothing more to read. Returns whether that is at full density.
  static bool look_at(const Bounds& box, Table& table) {
    Camera camera;
    camera.look(View::top);
    camera.fit(box, {500, 500});
    for (;;) {
      const Subset& shown = *subset_of(table);
      Atlas::Refined refined = shown.atlas->refine(eye_of(camera, {500, 500}, glm::dmat4(1)), shown, {});
      if (!refined.table) return refined.is_full;
      table = *refined.table;
      EXPECT_LE(table.size, room / 2);
    }
  }

  static std::size_t count_in(const Table& table, const Bounds& box) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < table.size; ++i) {
      const Point at{table.columns[0].value(i), table.columns[1].value(i), table.columns[2].value(i)};
      count += overlap({at, at}, box) ? 1 : 0;
    }
    return count;
  }

  ScratchDir folder_;
};

TEST_F(AtlasOfAGrid, FillsWhateverIsLookedAtWithinItsBudget) {
  const std::vector<std::vector<fs::path>> inputs{{write("all.copc.laz")},
                                                  {write("all.laz")},
                                                  {write("all.ply")},
                                                  {write("a.las", 0, 520), write("b.laz", 520, 480)}};
  for (const auto& files : inputs) {
    SCOPED_TRACE(files[0]);
    Table table = open(files)->overview({});
    EXPECT_EQ(subset_of(table)->source_points(), side * side);
    EXPECT_FALSE(look_at({{0, 0, 0}, {side, side, 3}}, table));
    EXPECT_NEAR(count_in(table, {{0, 0, 0}, {side, 499.5, 3}}), table.size / 2.0, table.size / 5.0);
    for (const double corner : {100.0, 500.0}) {
      const Bounds box{{corner - 0.5, corner - 0.5, 0}, {corner + 39.5, corner + 39.5, 3}};
      EXPECT_TRUE(look_at(box, table));
      EXPECT_EQ(count_in(table, box), 40 * 40);
    }
    const Table whole = read_cloud(files);
    for (std::size_t i = 0; i < table.size; i += 101) {
      for (std::size_t axis = 0; axis < 3; ++axis)
        ASSERT_EQ(table.columns[axis].value(i), whole.columns[axis].value(subset_of(table)->source_index(i)));
    }
  }
}

TEST_F(AtlasOfAGrid, LeavesWhatFitsToBeReadWhole) { EXPECT_EQ(open({write("a.laz", 0, 10)}), nullptr); }

TEST_F(AtlasOfAGrid, RemembersBoxesUntilTheFileChanges) {
  const fs::path file = write("all.laz");
  const auto sure_runs = [&] {
    std::vector<formats::IndexedRun> runs = formats::CloudFile(file, {}).reader().runs();
    formats::recall_boxes(file, time_written(file), runs);
    std::erase_if(runs, [](const formats::IndexedRun& run) { return !run.is_box_sure; });
    return runs;
  };
  EXPECT_TRUE(sure_runs().empty());
  open({file})->overview({});
  ASSERT_EQ(sure_runs().size(), 20);
  EXPECT_EQ(sure_runs()[3].box, (Bounds{{0, 150, 0}, {999, 199, 3}}));
  last_write_time(file, time_written(file) + std::chrono::seconds(1));
  EXPECT_TRUE(sure_runs().empty());
}

}  // namespace
}  // namespace cloudsieve

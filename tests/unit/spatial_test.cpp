// The spatial index and the voxels' grid, against brute force, on clouds that are made to be awkward.

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "compute/spatial/neighbours.hpp"
#include "pipeline/exchange.hpp"
#include "pipeline/export.hpp"
#include "pipeline/extremes.hpp"
#include "pipeline/inspect.hpp"
#include "support/clouds.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"
#include "unit/reference.hpp"

namespace cloudsieve {
namespace {

using testing::HasSubstr;
using enum ScalarType;

std::vector<double> values_of(const Table& table, const std::string& field) {
  const Column& column = reference::column_named(table, field);
  std::vector<double> values(column.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = column.value(i);
  return values;
}

std::vector<Point> cube(std::size_t count, double side, const Point& corner = {}) {
  std::mt19937 random(count);
  std::uniform_real_distribution<double> along(0, side);
  std::vector<Point> points(count);
  for (Point& point : points) point = {corner[0] + along(random), corner[1] + along(random), corner[2] + along(random)};
  return points;
}

std::vector<Point> joined(std::vector<Point> points, const std::vector<Point>& more) {
  points.insert(points.end(), more.begin(), more.end());
  return points;
}

struct Case {
  std::string name;
  Table table;
  double radius;
};

std::vector<Case> awkward_clouds() {
  Table uneven_grid = table_of(cube(900, 1), {int32, 0.01, 0});
  uneven_grid.columns[2].field.encoding.scale = 0.0007;
  std::vector<Point> halvings;
  for (int power = -300; power < 300; ++power) halvings.push_back({std::ldexp(1, power), 0, 0});
  const Point utm{5403000, 5403000, 5403000};
  return {
      {"ties everywhere", table_of(cube(1200, 0.09, utm), {int32, 0.01, utm[0]}), 0.0201},
      {"some ties", table_of(cube(1200, 0.6, utm), {int32, 0.01, utm[0]}), 0.1001},
      {"a grid near the doubles' own", table_of(cube(900, 2e-5, utm), {int32, 2e-6, utm[0]}), 4.1e-6},
      {"a finer grid along z", uneven_grid, 0.1003},
      {"the whole range of int32",
       table_of(joined(cube(500, 30, {-2.1e9, 0, 0}), cube(400, 30, {2.1e9, 0, 0})), {int32}), 5.1},
      {"no data", table_of(joined(cube(900, 1), {{3e38, 3e38, 3e38}, {0, 0, -3e38}}), {float32}), 0.2},
      {"much no data", table_of(joined(cube(600, 1), cube(300, 1, {0, 0, 3e38})), {float32}), 0.2},
      {"strays on three scales", table_of(joined(cube(900, 1), {{1e9, 0, 0}, {0, 1e50, 0}, {0, 0, -1e30}})), 0.2},
      {"too small for floats' squares", table_of(cube(600, 1e-25), {float32}), 2e-26},
      {"too large for floats' squares", table_of(cube(600, 1e25), {float32}), 2e24},
      {"a tree of 600 levels", table_of(halvings), 1},
      {"all within the radius", table_of(cube(1500, 1), {float32}), 1.2},
  };
}

class Spatial : public InEachMode {
 protected:
  Snapshot after(const Table& table, const std::vector<std::string>& texts, Order order = Order::spatial) {
    Pipeline pipeline(engine(), table, {.order = order});
    pipeline.set_steps(steps(texts));
    return take_snapshot(pipeline, {.scores = true});
  }

  std::vector<bool> kept(const Table& table, const std::vector<std::string>& texts) {
    return unpacked(after(table, texts).kept, table.size);
  }
  std::size_t count_kept(const Table& table, const std::string& text) {
    return std::ranges::count(kept(table, {text}), true);
  }

  Engine& engine() { return engine_ ? *engine_ : engine_.emplace(GetParam(), Graphics::opengl); }

 private:
  std::optional<Engine> engine_;
};

TEST_P(Spatial, ScoresHaveTheBitsOfBruteForceInDoubles) {
  for (const auto& [name, table, radius] : awkward_clouds()) {
    SCOPED_TRACE(name);
    const auto x = values_of(table, "x");
    const auto y = values_of(table, "y");
    const auto z = values_of(table, "z");
    const std::array ks{3, 8, 16, 32, 33};
    std::array<std::vector<double>, ks.size()> means;
    std::vector<double> counts;
    std::vector<double> squares(table.size);
    for (std::size_t i = 0; i < table.size; ++i) {
      for (std::size_t j = 0; j < table.size; ++j)
        squares[j] = (x[i] - x[j]) * (x[i] - x[j]) + (y[i] - y[j]) * (y[i] - y[j]) + (z[i] - z[j]) * (z[i] - z[j]);
      counts.push_back(std::ranges::count_if(squares, [limit = radius * radius](double s) { return s <= limit; }) -
                       1.0);
      std::partial_sort(squares.data(), squares.data() + ks.back() + 1, squares.data() + squares.size());
      for (std::size_t which = 0; which < ks.size(); ++which) {
        double sum = 0;
        for (int rank = 1; rank <= ks[which]; ++rank) sum += std::sqrt(squares[rank]);
        means[which].push_back(static_cast<float>(sum / ks[which]));
      }
    }
    EXPECT_TRUE(values_of(after(table, {fmt::format("radius {}:0", radius)}).table, "neighbours") == counts);
    for (std::size_t which = 0; which < ks.size(); ++which) {
      const Snapshot scored =
          after(table, {fmt::format("sor {}:1", ks[which])}, which % 2 == 0 ? Order::file : Order::spatial);
      EXPECT_TRUE(values_of(scored.table, "mean_distance") == means[which]) << "K " << ks[which];
    }
  }
}

TEST_P(Spatial, GroundIsFoundInAwkwardClouds) {
  for (auto& [name, table, radius] : awkward_clouds()) {
    const auto x = values_of(table, "x");
    const auto y = values_of(table, "y");
    const auto z = values_of(table, "z");
    std::vector<double> classes(table.size);
    std::vector<double> heights(table.size);
    for (std::size_t i = 0; i < table.size; ++i) {
      classes[i] = i % 3 == 1 ? 2 : 1;
      std::pair best{HUGE_VAL, HUGE_VAL};
      for (std::size_t j = 1; j < table.size && classes[i] != 2; j += 3)
        best = std::min(best, {(x[i] - x[j]) * (x[i] - x[j]) + (y[i] - y[j]) * (y[i] - y[j]), z[j]});
      heights[i] = classes[i] == 2 ? 0 : static_cast<float>(z[i] - best.second);
    }
    add_column(table, {"classification", {uint8}}, classes);
    EXPECT_TRUE(values_of(after(table, {"hag"}).table, "hag") == heights) << name;
  }
}

TEST_P(Spatial, StepsThatShareAnIndexGiveWhatEachGivesAlone) {
  Table table = table_of(cube(3000, 0.4), {int32, 0.01, 0});
  std::vector<double> classes(table.size, 1);
  std::fill_n(classes.begin(), 500, 2);
  add_column(table, {"classification", {uint8}}, classes);
  const Snapshot shared = after(table, {"radius 0.03:0", "hag", "voxel 0.04:centroid"});
  const Snapshot alone = after(table, {"voxel 0.04:centroid"}, Order::file);
  EXPECT_TRUE(shared.kept == alone.kept);
  EXPECT_TRUE(values_of(shared.table, "y") == values_of(alone.table, "y"));
  EXPECT_TRUE(values_of(shared.table, "hag") == values_of(after(table, {"hag"}).table, "hag"));
}

TEST_P(Spatial, ASearchCanBeCancelledAnywhereAndThenRunAgain) {
  const Table table = table_of(joined(cube(2000, 1), {{3e38, 0, 0}}), {float32});
  ResidentCloud cloud(engine(), table, {});
  Device& device = *engine().device;
  const Mapping mapping(device);
  const auto list = [&] { return PointSet(device, cloud.position(cloud.schema()), cloud.live().view(), table.size); };
  const Scratch<float> scores(device.arena(), table.size);
  const auto search = [&](PointSet& set, const Progress& progress) {
    algorithms_for<Neighbours>(device)->mean_distances(set, 8, scores.data(), progress);
    std::vector<float> found(table.size);
    device.download(found.data(), scores.data(), found.size() * sizeof(float));
    return found;
  };
  PointSet undisturbed = list();
  int reports = 0;
  const std::vector<float> expected = search(undisturbed, [&](double) { ++reports; });
  ASSERT_GT(reports, 5);
  for (int stop = 0; stop < reports; ++stop) {
    PointSet set = list();
    const auto cancel = [left = stop](double) mutable {
      if (left-- == 0) throw Cancelled();
    };
    EXPECT_THROW(search(set, cancel), Cancelled);
    EXPECT_TRUE(search(set, {}) == expected) << stop;
  }
}

TEST_P(Spatial, ACountIsCappedOnlyUntilSomethingReadsIt) {
  // Every point has all the 1,499 others within the radius.
  const Table table = table_of(cube(1500, 1), {float32});
  const auto expect_exact = [&](const char* reader, const std::function<double(Pipeline&)>& read) {
    for (const bool in_background : {false, true}) {
      Pipeline pipeline(engine(), table);
      if (in_background) pipeline.stack().work_in_background();
      pipeline.set_steps(steps({"radius 2:3"}));
      pipeline.finish();
      ASSERT_EQ(pipeline.stack().stages()[0].cap(), 128);
      EXPECT_EQ(read(pipeline), 1499) << reader;
    }
  };
  const auto saved = [](Pipeline& pipeline) {
    return values_of(take_snapshot(pipeline, {.scores = true}).table, "neighbours")[0];
  };
  const auto kept_by = [](const std::vector<std::string>& texts) {
    return [texts](Pipeline& pipeline) {
      pipeline.set_steps(steps(texts));
      pipeline.finish();
      return static_cast<double>(pipeline.wait_for_numbers().kept) - 1;
    };
  };
  expect_exact("saving", saved);
  expect_exact("a higher threshold", kept_by({"radius 2:1499"}));
  expect_exact("a later step", kept_by({"radius 2:3", "where neighbours == 1499"}));
  expect_exact("a report", [](Pipeline& pipeline) { return field_extent(pipeline, "neighbours").keys.low; });
  expect_exact("picking", [](Pipeline& pipeline) { return std::stod(facts_of(pipeline, 7).fields.back().second); });
  expect_exact("Apply", [&](Pipeline& pipeline) {
    pipeline.apply();
    return saved(pipeline);
  });
  expect_exact("colouring", [](Pipeline& pipeline) {
    pipeline.set_colouring("neighbours");
    pipeline.finish();
    return pipeline.wait_for_numbers().colour_range[1];
  });
  expect_exact("the libraries", [](Pipeline& pipeline) {
    Device& device = *pipeline.cloud().engine().device;
    const Mapping mapping(device);
    const Scratch<double> ends(device.arena(), 2);
    copy_extremes(pipeline, {&pipeline.stack().schema().columns.back(), 1}, ends.data());
    return device.download(ends.data());
  });
}

TEST_P(Spatial, OnePointOfNoDataDoesNotMakeASearchQuadratic) {
  // Brute force would take hours. Only the ends of the line have fewer than two neighbours.
  std::vector<Point> line(1'000'000);
  for (std::size_t i = 0; i < line.size(); ++i) line[i] = {0, static_cast<double>(i * 7919 % line.size()), 0};
  line.push_back({3e38, 3e38, 3e38});
  const Table table = table_of(line, {float32});
  EXPECT_EQ(count_kept(table, "radius 1.5:2"), line.size() - 3);
  // The stray's mean distance is too large for a float, and so has no part in the deviation.
  EXPECT_EQ(count_kept(table, "sor 2:1"), line.size() - 3);
  EXPECT_EQ(count_kept(table, "voxel 10"), 100'001);
}

TEST_P(Spatial, APointOnAVoxelsFaceBelongsToTheCellThatBeginsThere) {
  for (const int first : {-20, 54'030'000}) {
    std::vector<Point> faces;
    std::vector<Point> inside;
    for (int i = 0; i < 1600; ++i) {
      const int column = first + i % 40;
      const int row = i / 40 - 7;
      faces.push_back({column / 10.0, row / 10.0, 0.3});
      inside.push_back({(column + 0.4) / 10, (row + 0.4) / 10, 0.34});
    }
    for (const Encoding encoding : {Encoding{float64}, {float32}, {int32, 0.01, 0}, {int32, 0.02, 1000}}) {
      if (encoding.type == float32 && first > 0) continue;
      SCOPED_TRACE(fmt::format("{} by {}, from {}", name_of(encoding.type), encoding.scale, first));
      EXPECT_EQ(count_kept(table_of(faces, encoding), "voxel 0.1"), 1600);
      // Each point on a corner loses to the one near the centre of the cell that begins there.
      std::vector<bool> expected(3200, true);
      std::fill_n(expected.begin(), 1600, false);
      EXPECT_TRUE(kept(table_of(joined(faces, inside), encoding), {"voxel 0.1"}) == expected);
    }
  }
  // The number just below a face is not on it.
  EXPECT_EQ(count_kept(table_of({{0.3, 0, 0}, {std::nextafter(0.3, 0), 0, 0}}), "voxel 0.1"), 2);
  EXPECT_EQ(count_kept(table_of({{0.7F, 0, 0}, {std::nextafter(0.7F, 0.0F), 0, 0}}, {float32}), "voxel 0.1"), 2);
}

TEST_P(Spatial, VoxelsTooSmallToNumberAreRefused) {
  const Table table = table_of({{0, 0, 0}, {1, 2, 3}, {1, 2, 4}});
  for (const std::string size : {"1e-16", "1e-300"})
    EXPECT_THAT(error_of([&] { after(table, {"voxel " + size}); }), HasSubstr("too small"));
  EXPECT_EQ(count_kept(table, "voxel 1e-14"), 3);
}

RUN_IN_EACH_MODE(Spatial);

}  // namespace
}  // namespace cloudsieve

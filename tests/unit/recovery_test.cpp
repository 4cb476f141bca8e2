// Memory that runs out at any point leaves a pipeline as it was, and Apply changes nothing that is shown.

#include <gmock/gmock.h>

#include <random>

#include "core/error.hpp"
#include "pipeline/export.hpp"
#include "support/clouds.hpp"
#include "support/counting_device.hpp"
#include "support/modes.hpp"

namespace cloudsieve {
namespace {

constexpr std::size_t first_points = 2600;

/// Two files that overlap, of which the second is higher and sparser.
Table two_files() {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> unit(0, 1);
  std::vector<Point> points(4500);
  std::vector<double> intensity;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double side = i < first_points ? 10 : 20;
    points[i] = {side * unit(random), side * unit(random), side * unit(random) / 10};
    intensity.push_back(static_cast<double>(random() % 200));
  }
  Table table = table_of(points, {ScalarType::int32, 0.001, 0});
  add_column(table, {"intensity", {ScalarType::uint8}}, intensity);
  table.parts = {{"a", 0, first_points}, {"b", first_points, points.size() - first_points}};
  return table;
}

/// Every field of every kept point.
std::vector<std::vector<double>> shown(Pipeline& pipeline) {
  const Snapshot snapshot = take_snapshot(pipeline, {.scores = true});
  const std::vector<bool> kept = unpacked(snapshot.kept, snapshot.table.size);
  std::vector<std::vector<double>> rows;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    if (!kept[i]) continue;
    std::vector<double>& row = rows.emplace_back(1, i);
    for (const Column& column : snapshot.table.columns) row.push_back(column.value(i));
  }
  EXPECT_EQ(pipeline.wait_for_numbers().kept, rows.size());
  return rows;
}

TEST(Recovery, ApplyAndUndoCanBeCancelledAfterEveryPiece) {
  Engine engine(Backend::cpu, Graphics::none);
  Pipeline pipeline(engine, two_files(), {.segment_shift = 11});
  const std::vector<Step> recipe = steps({"range intensity:p30:", "rotate z:30"});
  pipeline.set_steps(recipe);
  const auto before = shown(pipeline);
  for (const auto edit : {&Pipeline::apply, &Pipeline::undo}) {
    const std::vector<Step> steps_before = pipeline.steps();
    int pieces = 0;
    for (bool is_done = false; !is_done; ++pieces) {
      try {
        (pipeline.*edit)([left = pieces](double /*done*/) mutable {
          if (left-- <= 0) throw Cancelled();
        });
        is_done = true;
      } catch (const Cancelled&) {
        EXPECT_EQ(pipeline.steps(), steps_before);
      }
      ASSERT_EQ(shown(pipeline), before) << "after piece " << pieces;
    }
    EXPECT_GT(pieces, 12) << "three segments of at least four columns";
  }
  EXPECT_EQ(pipeline.steps(), recipe);
}

TEST(Recovery, AFailureAtEachAllocationLeavesThePipelineAsItWas) {
  const std::vector<std::function<void(Pipeline&)>> edits{
      [](Pipeline& pipeline) { pipeline.set_steps(steps({"range intensity:p10:", "rotate z:30", "sor 6:1"})); },
      [](Pipeline& pipeline) { pipeline.hide({1}); },
      [](Pipeline& pipeline) { pipeline.set_colouring("intensity", true); },
      [](Pipeline& pipeline) { pipeline.apply(); },
      [](Pipeline& pipeline) { pipeline.set_steps(steps({"voxel 0.5:centroid"})); },
      [](Pipeline& pipeline) { pipeline.undo(); },
  };
  const Table table = two_files();
  std::size_t failures = 0;
  for (std::size_t last = 0; last < edits.size(); ++last) {
    Engine plain(Backend::cpu, Graphics::none);
    Pipeline unharmed(plain, table, {.segment_shift = 12});
    for (std::size_t i = 0; i < last; ++i) edits[i](unharmed);
    const auto rows_before = shown(unharmed);
    const std::vector<Step> steps_before = unharmed.steps();
    edits[last](unharmed);
    const auto rows_after = shown(unharmed);

    for (std::size_t allowed = 0;; ++allowed) {
      SCOPED_TRACE(testing::Message() << "edit " << last << ", allocation " << allowed);
      auto owned = std::make_unique<CountingDevice>();
      CountingDevice& device = *owned;
      Engine engine(std::move(owned));
      Pipeline pipeline(engine, table, {.segment_shift = 12});
      pipeline.enable_histograms();
      for (std::size_t i = 0; i < last; ++i) edits[i](pipeline);
      pipeline.wait_for_numbers();

      device.allocations_left = allowed;
      bool is_edited = false;
      try {
        edits[last](pipeline);
        is_edited = true;
        pipeline.wait_for_numbers();
      } catch (const std::bad_alloc&) {
        ++failures;
      }
      if (std::exchange(device.allocations_left, std::nullopt)) break;
      if (!is_edited) {
        ASSERT_EQ(pipeline.steps(), steps_before);
        ASSERT_TRUE(shown(pipeline) == rows_before);
        edits[last](pipeline);
      }
      ASSERT_TRUE(shown(pipeline) == rows_after);
    }
  }
  EXPECT_GT(failures, 50);
}

class ApplyTest : public InEachMode {};

TEST_P(ApplyTest, WithAHiddenFileItChangesNothingThatIsShown) {
  Engine engine(GetParam(), Graphics::opengl);
  const Table table = two_files();
  for (const char* text : {"range z:p20:p80", "sor 8:1", "radius 0.4:3", "voxel 0.7:centroid"}) {
    SCOPED_TRACE(text);
    Pipeline pipeline(engine, table);
    pipeline.set_steps(steps({text}));
    auto hidden_rows = shown(pipeline);
    std::erase_if(hidden_rows, [](const auto& row) { return row[0] < first_points; });
    pipeline.hide({1});
    const auto rows = shown(pipeline);
    pipeline.apply();
    EXPECT_TRUE(shown(pipeline) == rows);
    pipeline.hide({0});
    EXPECT_TRUE(shown(pipeline) == hidden_rows) << "the hidden file keeps what it would among all";
    pipeline.hide({1});
    pipeline.undo();
    EXPECT_TRUE(shown(pipeline) == rows);
  }
}

RUN_IN_EACH_MODE(ApplyTest);

}  // namespace
}  // namespace cloudsieve

#include "pipeline/runner.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "core/error.hpp"
#include "memory/gpu_failure.hpp"
#include "pipeline/file_sink.hpp"
#include "pipeline/report.hpp"
#include "support/clouds.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t points = 5000;
constexpr std::size_t slice = 700;

/// The greatest z comes again every thousand points, so in most slices.
Point point_at(std::size_t i) { return {1000.0 + 0.25 * i, 0.5 * (i % 7), 1.0 * (i % 1000)}; }

/// Notes the size of each table that it is given.
struct Sizes final : Sink {
  void take(Pipeline& pipeline) override { seen.push_back(pipeline.cloud().layout().points); }
  void add(bool /*is_last*/, const Progress& /*progress*/) override {}
  std::vector<std::size_t> seen;
};

struct NeedsWhole final : Sink {
  bool accept(SliceReader& /*slices*/) override { return false; }
  void take(Pipeline& /*pipeline*/) override {}
  void add(bool /*is_last*/, const Progress& /*progress*/) override {}
};

std::string described(const Report& report) {
  std::string text = fmt::format("{} {} {} {}\n", report.name, report.points, report.finite, report.kept);
  for (const Report::OfStep& step : report.steps) text += fmt::format("{} {}\n", step.text, step.kept);
  for (const auto& [field, keys, holders] : report.fields) {
    text += field.name + (keys.empty() ? " none" : fmt::format(" {} {}", keys.low, keys.high));
    for (const auto& [index, at] : holders) text += fmt::format(" {} {},{},{}", index, at[0], at[1], at[2]);
    text += '\n';
  }
  return text;
}

class Running : public InEachMode {
 protected:
  std::string input(const std::string& name) {
    std::vector<Point> all;
    all.reserve(points);
    for (std::size_t i = 0; i < points; ++i) all.push_back(point_at(i));
    const Table table = table_of(all, {ScalarType::int32, 0.01, 0});
    write_cloud(table, Selection(points, 0xFF), path(name), {.force = true});
    return path(name);
  }
  [[nodiscard]] fs::path path(const std::string& name) const { return folder_.path() / name; }
  static Runner runner(const std::vector<std::string>& texts) { return Runner({GetParam(), steps(texts), slice}); }

  ScratchDir folder_;
};

TEST_P(Running, GivesTheSameBytesAndReportSlicedAndWhole) {
  const std::vector<std::vector<std::string>> recipes{{},
                                                      {"range x:1400:", "where y > 1"},
                                                      {"where index % 3 == 1"},
                                                      {"range z:5000:"},
                                                      {"range x::1100", "translate 0.5,0,2"}};
  for (const auto& [from, to] : {std::pair{"a.laz", ".laz"}, {"a.las", ".ply"}, {"a.ply", ".pcd"}, {"a.npy", ".csv"}}) {
    const Files files{{input(from)}};
    for (const std::vector<std::string>& recipe : recipes) {
      for (const bool marks : {false, true}) {
        SCOPED_TRACE(fmt::format("{} to {}, {}, marks {}", from, to, recipe.empty() ? "" : recipe[0], marks));
        const auto outcome = [&](bool is_whole) {
          Output output{path(std::string("out") + to), {.force = true, .indices = marks ? "" : path("indices")}};
          if (marks) output.snapshot.mark = 7;
          FileSink file(output);
          ReportSink report(ReportSink::Detail::fields);
          Sizes sizes;
          NeedsWhole whole;
          Sinks sinks{&file, &report, &sizes};
          if (is_whole) sinks.push_back(&whole);
          const std::vector<std::string> warnings = runner(recipe).run(files, sinks);
          EXPECT_EQ(std::ranges::max(sizes.seen), is_whole ? points : slice);
          return std::tuple{described(report.report()), warnings, read_bytes(output.path), read_bytes(path("indices"))};
        };
        const auto whole = outcome(true);
        const auto sliced = outcome(false);
        EXPECT_EQ(std::get<0>(sliced), std::get<0>(whole));
        EXPECT_TRUE(sliced == whole);
      }
    }
  }
}

TEST_P(Running, ReadsOnlyTheFieldsThatStepsAndSinksTouch) {
  struct Names final : Sink {
    [[nodiscard]] std::optional<std::vector<std::string>> fields() const override { return std::vector<std::string>(); }
    void take(Pipeline& pipeline) override { read = pipeline.cloud().source_fields().size(); }
    void add(bool /*is_last*/, const Progress& /*progress*/) override {}
    std::size_t read = 0;
  };
  FileSink varied({path("varied.laz")});
  runner({"set intensity=index", "set user_data=index%200", "set classification=index%5", "set gps_time=index/2"})
      .run(Files{{input("a.las")}}, {&varied});

  const auto fields_read = [&](const std::vector<std::string>& recipe, const std::vector<std::string>& fields) {
    Names names;
    Sizes takes_all;
    FileSink some({path("some.laz"), {.force = true, .fields = fields}});
    FileSink all({path("all.laz"), {.force = true, .fields = fields}});
    runner(recipe).run(Files{{path("varied.laz")}}, {&some, &names});
    runner(recipe).run(Files{{path("varied.laz")}}, {&all, &takes_all});
    EXPECT_TRUE(read_bytes(path("some.laz")) == read_bytes(path("all.laz")));
    return names.read;
  };
  EXPECT_EQ(fields_read({}, {"x"}), 3);
  EXPECT_EQ(fields_read({"class 2", "range Intensity:9:p90"}, {"gps_time"}), 6);
  EXPECT_EQ(fields_read({"set twice=2*user_data"}, {"twice"}), 4);
  EXPECT_GT(fields_read({}, {"all"}), 15);
  EXPECT_EQ(fields_read({"range scan_angle_degrees:-1:1"}, {"x"}), 5);
}

TEST_P(Running, ReportsTheFirstHolderOfEachExtremeAcrossSlices) {
  ReportSink sink(ReportSink::Detail::fields);
  runner({"range x:1250:"}).run(Files{{input("a.las")}}, {&sink});
  const Report& report = sink.report();
  EXPECT_EQ(report.points, points);
  EXPECT_EQ(report.kept, 4000);
  EXPECT_EQ(report.steps.at(0).kept, 4000);
  const FieldExtent& z = report.fields.at(2);
  EXPECT_EQ(value_of(z.field.encoding, z.keys.high), 999);
  EXPECT_EQ(z.holders[0].source_index, 1000);
  EXPECT_EQ(z.holders[1].source_index, 1999);
  EXPECT_EQ(z.holders[1].position, point_at(1999));
}

TEST_P(Running, HoldsTheCloudWholeOnlyWhereItMust) {
  const auto largest_table = [&](const std::string& from, const std::string& step, const std::string& to) {
    Sizes sizes;
    FileSink file({path(to), {.force = true}});
    runner({step}).run(Files{{input(from)}}, to.empty() ? Sinks{&sizes} : Sinks{&sizes, &file});
    return std::ranges::max(sizes.seen);
  };
  EXPECT_EQ(largest_table("a.ply", "range z:5:", ""), slice);
  EXPECT_EQ(largest_table("a.ply", "range z:5:", "b.las"), points);
  EXPECT_EQ(largest_table("a.las", "range z:p50:", ""), points);
  EXPECT_EQ(largest_table("a.las", "voxel 1", "b.las"), points);
}

TEST_P(Running, ReportsProgressAndLeavesNothingWhenCancelled) {
  const Files files{{input("a.laz")}};
  for (const std::string step : {"range z:5:", "range z:p50:"}) {
    FileSink cancelled({path("out.laz")});
    const auto cancel_late = [](double done) {
      if (done > 0.6) throw Cancelled();
    };
    EXPECT_THROW(runner({step}).run(files, {&cancelled}, cancel_late), Cancelled);
    EXPECT_FALSE(exists(path("out.laz")));

    ReportSink report(ReportSink::Detail::counts);
    std::mutex mutex;
    std::vector<double> seen;
    runner({step}).run(files, {&report}, [&](double done) {
      const std::scoped_lock lock(mutex);
      seen.push_back(done);
    });
    EXPECT_GT(seen.size(), 1);
    EXPECT_DOUBLE_EQ(std::ranges::max(seen), 1);
  }
}

TEST_P(Running, RefusesIndicesThatNameAnInputByAnyName) {
  const Files files{{input("a.npy"), input("b.npy")}};
  const std::string before = read_bytes(path("b.npy"));
  fs::create_symlink("b.npy", path("link.npy"));
  for (const char* name : {"b.npy", "./b.npy", "link.npy"}) {
    for (const bool force : {false, true}) {
      FileSink file({path("out.ply"), {.force = force, .indices = path(name)}});
      EXPECT_EQ(error_of([&] { runner({}).run(files, {&file}); }),
                fmt::format("--indices {} would replace the input {}", path(name).native(), files.names[1]));
    }
  }
  EXPECT_TRUE(read_bytes(path("b.npy")) == before);
  EXPECT_FALSE(exists(path("out.ply")));
}

TEST_P(Running, LeavesOutFieldsOnRequestUnlessAsked) {
  Table table = table_of({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, {ScalarType::float32});
  const std::size_t usual = table.columns.size();
  table.add({.name = "scan", .on_request = true});
  Engine engine(GetParam(), Graphics::none);
  Pipeline pipeline(engine, table);
  pipeline.set_steps(steps({"range scan:0:0", "radius 1.5:1"}));
  EXPECT_EQ(take_snapshot(pipeline).table.columns.size(), usual);
  const Table scored = take_snapshot(pipeline, {.scores = true}).table;
  ASSERT_EQ(scored.columns.size(), usual + 1);
  EXPECT_NE(scored.columns.back().field.name, "scan");
  EXPECT_EQ(scored.columns.back().value(1), 2);
  EXPECT_EQ(field_extents(pipeline).size(), usual + 1);
  EXPECT_EQ(field_extents(pipeline).back().field.name, scored.columns.back().field.name);
}

/// Fails its `failing`-th table as a full GPU would.
struct RunsOutOfMemory final : Sink {
  explicit RunsOutOfMemory(std::size_t failing) : left(failing) {}
  void take(Pipeline& /*pipeline*/) override {
    if (left-- == 0) throw OutOfGpuMemory("out of GPU memory");
  }
  void add(bool /*is_last*/, const Progress& /*progress*/) override {}
  std::size_t left;
};

TEST_P(Running, FinishesOnTheCpuWhatTheGpuHasNoRoomFor) {
  const Files files{{input("a.laz")}};
  for (const auto& [step, failing] : {std::pair{"range z:5:", 3}, {"sor 4:1", 0}}) {
    const auto outcome = [&](std::optional<Backend> backend, std::size_t table) {
      FileSink file({path("out.laz"), {.force = true}});
      ReportSink report(ReportSink::Detail::fields);
      RunsOutOfMemory failure(table);
      const auto warnings = Runner({backend, steps({step}), slice}).run(files, {&file, &report, &failure});
      return std::pair{warnings, described(report.report()) + read_bytes(path("out.laz"))};
    };
    const auto [warnings, results] = outcome(std::nullopt, failing);
    EXPECT_TRUE(results == outcome(GetParam(), points).second) << step;
    ASSERT_EQ(warnings.size(), 1);
    EXPECT_TRUE(warnings[0].ends_with("so the CPU did it"));
    EXPECT_THROW(outcome(GetParam(), failing), OutOfGpuMemory);
  }
}

TEST_P(Running, ASnapshotSaysHowThePointsHaveMoved) {
  Engine engine(GetParam(), Graphics::none);
  Pipeline pipeline(engine, table_of({{0, 0, 0}}, {ScalarType::float32}));
  pipeline.set_steps(steps({"translate 1,2,3", "scale 2"}));
  EXPECT_EQ(take_snapshot(pipeline).table.moved, (Matrix{{{2, 0, 0, 2}, {0, 2, 0, 4}, {0, 0, 2, 6}}}));
}

RUN_IN_EACH_MODE(Running);

}  // namespace
}  // namespace cloudsieve

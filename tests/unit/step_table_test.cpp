// What every row of the table of steps must have, and what a new kind of step can count on.

#include <gmock/gmock.h>

#include <random>

#include "compute/spatial/point_set.hpp"
#include "core/crs/systems.hpp"
#include "pipeline/file_sink.hpp"
#include "pipeline/runner.hpp"
#include "steps/recipe.hpp"
#include "support/clouds.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"

namespace cloudsieve {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr Bounds bounds{{0, 0, 0}, {10, 10, 10}};

std::string identifier_of(const StepKind& kind) {
  std::string name(kind.name);
  std::ranges::replace(name, '-', '_');
  return name;
}

Step example(const StepKind& kind) {
  return parse_step(kind, kind.suggest != nullptr ? kind.suggest(bounds) : example_of(kind));
}

Table cloud_for_examples() {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> place(0, bounds.max[0]);
  std::vector<Point> points(3000);
  std::vector<double> classes;
  for (Point& point : points) {
    point = {place(random), place(random), place(random)};
    classes.push_back(static_cast<double>(random() % 7));
  }
  Table table = table_of(points, {ScalarType::int32, 0.001, 0});
  add_column(table, {"classification", {ScalarType::uint8}}, classes);
  table.crs = parse_system("EPSG:32631");
  return table;
}

class EveryStep : public testing::TestWithParam<const StepKind*> {
 protected:
  const StepKind& kind_ = *GetParam();
  ScratchDir folder_;
};

TEST_P(EveryStep, HasItsFunctionsAndItsRowInTheManual) {
  const auto source = [](const char* path) { return read_bytes(source_dir() / path); };
  const std::string function = kind_.name == "class" ? "classes" : identifier_of(kind_);
  EXPECT_THAT(source("src/cloudsieve/steps.hpp"), HasSubstr(fmt::format("\nStep {}(", function)));
  EXPECT_THAT(source("src/python/cloudsieve/steps.py"), HasSubstr(fmt::format("\ndef {}(", function)));
  EXPECT_THAT(source("docs/steps.md"), testing::ContainsRegex(fmt::format("\n\\|[^|]*`--{}[ `]", kind_.name)));
}

TEST_P(EveryStep, SurvivesTextToValueToTextAndARecipe) {
  for (const Step& step : {parse_step(kind_, example_of(kind_)), example(kind_)}) {
    std::vector<std::string> texts(step.values.size());
    std::ranges::transform(step.values, texts.begin(), [](const Value& value) { return to_text(value); });
    EXPECT_EQ(parse_step(kind_, argument_of(kind_, texts)).values, step.values) << step.argument;
    EXPECT_EQ(argument_of(kind_, texts_of(step)), step.argument);
    EXPECT_EQ(read_recipe(folder_.write("recipe.json", recipe_text({&step, 1}))), std::vector{step});
  }
}

TEST_P(EveryStep, WritesTheSameFileWholeAndInSlices) {
  struct Slices final : Sink {
    bool accept(SliceReader& /*slices*/) override { return are_welcome; }
    void take(Pipeline& /*pipeline*/) override { ++count; }
    void add(bool /*is_last*/, const Progress& /*progress*/) override {}
    bool are_welcome = false;
    int count = 0;
  };
  const Table table = cloud_for_examples();
  const auto input = folder_.path() / "in.las";
  write_cloud(table, Selection(table.size, 0xFF), input, {});
  const auto written = [&](bool in_slices) {
    const auto output = folder_.path() / "out.csv";
    FileSink file({output, {.force = true}});
    Slices slices;
    slices.are_welcome = in_slices;
    Runner({Backend::cpu, {parse_step("against", input.string()), example(kind_)}, 700})
        .run(Files{{input.string()}}, {&file, &slices});
    EXPECT_EQ(slices.count > 1, in_slices && is_pointwise(example(kind_)));
    return read_bytes(output);
  };
  EXPECT_TRUE(written(true) == written(false));
}

INSTANTIATE_TEST_SUITE_P(Table, EveryStep, testing::ValuesIn(step_kinds().begin(), step_kinds().end()),
                         [](const auto& info) { return identifier_of(*info.param); });

/// Reports how many points it was given, and which set they were.
Plan plan_probe(const Step& /*step*/, const Incoming& /*incoming*/) {
  return {.search = [](const Search& search) {
    return Findings{{{"points", 1.0 * search.points.size()}, {"set", fmt::format("{}", fmt::ptr(&search.points))}},
                    {"a probe ran"}};
  }};
}

constinit const StepKind probe_kind{.name = "probe", .reach = the_whole_cloud, .plan = plan_probe};

class NewStep : public InEachMode {};

TEST_P(NewStep, LeavesFindingsAndSharesItsPointsWhileTheyAreTheSame) {
  Engine engine(GetParam(), Graphics::opengl);
  Pipeline pipeline(engine, table_of({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}));
  const Step probe = parse_step(probe_kind, "");
  pipeline.set_steps({probe, step("range x::5"), probe, step("range x::1"), probe});
  pipeline.finish();
  const auto found = [&](std::size_t step, std::size_t finding) {
    return to_text(pipeline.stack().stages()[step].findings().values.at(finding));
  };
  EXPECT_THAT((std::array{found(0, 0), found(2, 0), found(4, 0)}), ElementsAre("points: 3", "points: 3", "points: 2"));
  EXPECT_EQ(found(0, 1), found(2, 1));
  EXPECT_THAT(pipeline.stack().warnings(), ElementsAre("a probe ran"));
}

RUN_IN_EACH_MODE(NewStep);

}  // namespace
}  // namespace cloudsieve

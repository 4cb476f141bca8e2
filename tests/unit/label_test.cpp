#include <gmock/gmock.h>

#include <random>

#include "pipeline/export.hpp"
#include "steps/recipe.hpp"
#include "support/clouds.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"
#include "unit/reference.hpp"

namespace cloudsieve {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using enum ScalarType;

std::vector<double> classes_of(Pipeline& pipeline) {
  const Snapshot snapshot = take_snapshot(pipeline);
  const Column& column = reference::column_named(snapshot.table, "classification");
  const std::vector<bool> is_kept = unpacked(snapshot.kept, column.size());
  std::vector<double> kept;
  for (std::size_t i = 0; i < column.size(); ++i) {
    if (is_kept[i]) kept.push_back(column.value(i));
  }
  return kept;
}

class Labelled : public InEachMode {
 protected:
  /// Points at heights 0 to 3, of the classes 1, 2, 1 and 6.
  static Table column_of_four(ScalarType type = uint8) {
    Table table = table_of({{3, 0, 0}, {2, 0, 1}, {1, 0, 2}, {0, 0, 3}});
    add_column(table, {"Classification", {type}}, {1, 2, 1, 6});
    return table;
  }

  std::vector<double> after(const std::vector<std::string>& texts, const Table& table = column_of_four()) {
    Pipeline pipeline(engine(), table);
    pipeline.set_steps(steps(texts));
    return classes_of(pipeline);
  }

  Engine& engine() { return engine_ ? *engine_ : engine_.emplace(GetParam(), Graphics::opengl); }

 private:
  std::optional<Engine> engine_;
};

TEST_P(Labelled, EitherSideGetsItsClassInAColumnOfAnyType) {
  for (const ScalarType type : {uint8, int16, int32, int64, float32, float64}) {
    const Table table = column_of_four(type);
    EXPECT_THAT(after({"range z:2: label-kept 5"}, table), ElementsAre(1, 2, 5, 5));
    EXPECT_THAT(after({"range z:2: label-rejected 200:0,2"}, table), ElementsAre(1, 200, 1, 6));
    EXPECT_THAT(after({"range z:2: label-kept 5:1 label-rejected 7"}, table), ElementsAre(7, 7, 5, 6));
  }
}

TEST_P(Labelled, LaterStepsSeeTheClassesAndEarlierOnesLimitThem) {
  EXPECT_THAT(after({"range z:2: label-kept 5", "class 5,2"}), ElementsAre(2, 5, 5));
  EXPECT_THAT(after({"range z:1:", "class 1 label-rejected 9"}), ElementsAre(9, 1, 9));
}

TEST_P(Labelled, ACloudWithNoClassesGetsThem) {
  EXPECT_THAT(after({"range z:1: label-kept 5:0"}, table_of({{0, 0, 0}, {0, 0, 1}})), ElementsAre(0, 5));
}

TEST_P(Labelled, AClassThatTheColumnCannotHoldIsRefused) {
  EXPECT_THAT([&] { after({"range z:1: label-kept 200"}, column_of_four(int8)); },
              ThrowsMessage<Error>(HasSubstr("class 200 does not fit")));
}

TEST_P(Labelled, OutliersAreThoseThatWouldBeDroppedAndNoEditSearchesAgain) {
  std::mt19937 random(4);
  std::normal_distribution<double> spread;
  std::vector<Point> points(5000);
  for (Point& point : points) point = {spread(random), spread(random), spread(random)};
  Pipeline pipeline(engine(), table_of(points));
  pipeline.set_steps(steps({"sor 8:1", "normals 4"}));
  const std::uint64_t kept = pipeline.wait_for_numbers().kept;
  ASSERT_LT(kept, points.size());

  pipeline.set_steps(steps({"sor 8:2 label-rejected 18", "normals 4"}));
  pipeline.finish();
  pipeline.stack().work_in_background();
  pipeline.set_steps(steps({"sor 8:1 label-rejected 7", "normals 4"}));
  EXPECT_EQ(pipeline.wait_for_numbers().steps.at(0).selected, kept);
  EXPECT_EQ(pipeline.stack().done(), 2U);
  EXPECT_EQ(std::ranges::count(classes_of(pipeline), 7), points.size() - kept);
}

TEST_P(Labelled, ApplyKeepsTheClassesAndUndoTakesThemBack) {
  Pipeline pipeline(engine(), column_of_four());
  pipeline.set_steps(steps({"range z:2: label-kept 5"}));
  pipeline.apply();
  EXPECT_THAT(classes_of(pipeline), ElementsAre(1, 2, 5, 5));
  pipeline.undo();
  pipeline.set_steps({});
  EXPECT_THAT(classes_of(pipeline), ElementsAre(1, 2, 1, 6));
}

RUN_IN_EACH_MODE(Labelled);

TEST(Label, GoesThroughARecipeAndIntoFlags) {
  const ScratchDir scratch;
  const std::vector<Step> labelled = steps({"sor 8:2 label-kept 1:0 label-rejected 7"});
  EXPECT_EQ(read_recipe(scratch.write("r.json", recipe_text(labelled))), labelled);
  EXPECT_EQ(flags_of(labelled), " --sor 8:2 --label-kept 1:0 --label-rejected 7");
  for (const char* text : {"", "256", "-1", "2.5", "2:", "2:1,", "2:1:3", "ground"})
    EXPECT_THROW(parse_label(text), UsageError) << text;
}

}  // namespace
}  // namespace cloudsieve

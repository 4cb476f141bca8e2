#include <gmock/gmock.h>

#include <cmath>

#include "compute/elementary.hpp"
#include "pipeline/export.hpp"
#include "support/clouds.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"
#include "unit/reference.hpp"

namespace cloudsieve {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;
using enum ScalarType;

class Setting : public InEachMode {
 protected:
  /// Three points on a grid of 0.01, whose field "v" has this type and the values 1, 2 and 3.
  Snapshot after(const std::vector<std::string>& texts, ScalarType type = uint8) {
    Table table = table_of({{3, 0, 0}, {2, 0, 0.5}, {1, 0, 1}}, {int32, 0.01, 0});
    add_column(table, {"v", {type}}, {1, 2, 3});
    Pipeline pipeline(engine(), table);
    pipeline.set_steps(steps(texts));
    return take_snapshot(pipeline);
  }

  static std::vector<double> values(const Snapshot& snapshot, const std::string& field) {
    const Column& column = reference::column_named(snapshot.table, field);
    std::vector<double> all(column.size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = column.value(i);
    return all;
  }

  Engine& engine() { return engine_ ? *engine_ : engine_.emplace(GetParam(), Graphics::opengl); }

 private:
  std::optional<Engine> engine_;
};

TEST_P(Setting, AFieldKeepsItsTypeAndANewOneIsDoubles) {
  const Snapshot snapshot = after({"set V = v * 1.5", "set z=z + 0.126", R"(set "a third"=v / 3 == 1)", "set w=1 / 3"});
  EXPECT_THAT(values(snapshot, "v"), ElementsAre(2, 3, 5));
  EXPECT_THAT(snapshot.table.columns[2].stored<std::int32_t>(), ElementsAre(13, 63, 113));
  EXPECT_THAT(values(snapshot, "a third"), ElementsAre(0, 1, 0));
  EXPECT_THAT(values(snapshot, "w"), testing::Each(1.0 / 3));
  EXPECT_EQ(snapshot.table.columns[3].field, (Field{"v", {uint8}}));
}

TEST_P(Setting, OnlyThePointsThatReachItChangeAndLaterStepsSeeIt) {
  const Snapshot snapshot = after({"range x::2", "set v=if(x == 3, 999, 10 * v)", "set w=index", "range v:25:"});
  EXPECT_THAT(values(snapshot, "v"), ElementsAre(1, 20, 30));
  EXPECT_THAT(values(snapshot, "w"), ElementsAre(IsNan(), 1, 2));
  EXPECT_THAT(unpacked(snapshot.kept, 3), ElementsAre(false, false, true));
}

TEST_P(Setting, AValueBeyondTheTypeIsAnError) {
  struct Limits {
    ScalarType type;
    std::array<double, 2> fitting;
    std::array<double, 2> beyond;
  };
  for (const auto& [type, fitting, beyond] : {Limits{uint8, {0, 255}, {-0.5, 255.5}},
                                              {int16, {-32768, 32767}, {-32769, 32768}},
                                              {uint64, {0, 0x1p64 - 2048}, {-1, 0x1p64}},
                                              {int64, {-0x1p63, 0x1p63 - 1024}, {-0x1p63 - 2048, 0x1p63}},
                                              {float32, {-0x1p127, 0x1p127}, {-4e38, 4e38}}}) {
    const auto set_to = [&, type = type](double value) { return after({fmt::format("set v={}", value)}, type); };
    for (const double value : fitting) EXPECT_THAT(values(set_to(value), "v"), testing::Each(value));
    for (const double value : beyond) EXPECT_THAT(error_of([&] { set_to(value); }), HasSubstr("does not fit")) << value;
  }
  EXPECT_THAT(error_of([&] { after({"set v=0 / 0"}); }), HasSubstr("holds numbers from 0 to 255"));
  EXPECT_THAT(values(after({"set v=0 / 0"}, float32), "v"), testing::Each(IsNan()));
}

TEST_P(Setting, FollowsAnEarlierSliderAndMovesTheBox) {
  Pipeline pipeline(engine(), table_of({{1, 0, 0}, {2, 0, 0}, {3, 0, 0}}));
  for (const int most : {1, 3, 2}) {
    pipeline.set_steps(steps({fmt::format("range x::{}", most), "set z=10 * x"}));
    EXPECT_EQ(pipeline.wait_for_numbers().bounds, (Bounds{{1, 0, 10}, {1.0 * most, 0, 10.0 * most}}));
  }
}

TEST_P(Setting, GivesTheHostsOwnBits) {
  const Snapshot snapshot = after({"set a=atan2(z, x - 1.3)", "set b=log(x + z)"});
  for (std::size_t i = 0; i < 3; ++i) {
    const double x = values(snapshot, "x")[i];
    const double z = values(snapshot, "z")[i];
    EXPECT_EQ(values(snapshot, "a")[i], portable_atan2(z, x - 1.3));
    EXPECT_EQ(values(snapshot, "b")[i], portable_log(x + z));
  }
}

TEST_P(Setting, ADerivedFieldSaysThatNothingFollowsIt) {
  Table table = table_of({{1, 0, 0}});
  add_column(table, {.name = "degrees", .encoding = {int8}, .on_request = true}, {3});
  Pipeline pipeline(engine(), table);
  pipeline.set_steps({step("set degrees=5")});
  EXPECT_THAT(pipeline.stack().warnings(), ElementsAre(HasSubstr("a field of its own")));
  EXPECT_THAT(values(take_snapshot(pipeline), "degrees"), ElementsAre(5));
}

RUN_IN_EACH_MODE(Setting);

TEST(Set, NeedsAName) {
  for (const char* text : {"set z", "set =1", "set z+=1", "set z >= 1", R"(set ""=1)"})
    EXPECT_THAT(error_of([&] { step(text); }), HasSubstr("expected FIELD=EXPR")) << text;
}

}  // namespace
}  // namespace cloudsieve

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "compute/elementary.hpp"
#include "pipeline/export.hpp"
#include "support/clouds.hpp"
#include "support/modes.hpp"

namespace cloudsieve {
namespace {

using testing::ElementsAre;

TEST(Elementary, AgreeWithTheCLibrary) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> unit(-1, 1);
  for (int i = 0; i < 20'000; ++i) {
    const double positive = std::exp(unit(random) * (i % 2 == 0 ? 740 : 0.4));
    EXPECT_DOUBLE_EQ(portable_log(positive), std::log(positive));
    const double y = unit(random) * std::pow(10, i % 7 - 3);
    const double x = unit(random);
    EXPECT_DOUBLE_EQ(portable_atan2(y, x), std::atan2(y, x));
  }
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const std::array special{0.0, -0.0, 1.0, -1.0, infinity, -infinity, std::nan("")};
  for (const double x : special) {
    EXPECT_THAT(portable_log(x), testing::NanSensitiveDoubleEq(std::log(x))) << x;
    for (const double y : special)
      EXPECT_THAT(portable_atan2(y, x), testing::NanSensitiveDoubleEq(std::atan2(y, x))) << y << ", " << x;
  }
}

class Expressions : public InEachMode {
 protected:
  static std::vector<std::size_t> kept_by(Pipeline& pipeline, const std::string& condition) {
    pipeline.set_steps({step("where " + condition)});
    const Snapshot snapshot = take_snapshot(pipeline);
    const std::vector<bool> bits = unpacked(snapshot.kept, snapshot.table.size);
    std::vector<std::size_t> kept;
    for (std::size_t i = 0; i < bits.size(); ++i) {
      if (bits[i]) kept.push_back(i);
    }
    return kept;
  }

  /// Against the spatial order, so that a point's place on the device is not its place in the file.
  static Table falling_line(std::size_t size) {
    std::vector<Point> points(size);
    for (std::size_t i = 0; i < size; ++i) points[i][0] = -static_cast<double>(i);
    return table_of(points);
  }
};

TEST_P(Expressions, FunctionsMeanWhatTheManualSays) {
  Engine engine(GetParam(), Graphics::opengl);
  Pipeline pipeline(engine, table_of({{-2.5, 7, 1}}));
  for (const char* truth :
       {"if(x < 0, y, z) == 7", "IF(x > 0, y, z) == 1", "if(0 / 0, y, z) == 1", "min(y, z, x) == x", "max(x, y) == 7",
        "isnan(min(0 / 0, x)) && isnan(min(x, 0 / 0)) && isnan(max(0 / 0, x)) && isnan(max(x, 0 / 0))",
        "floor(x) == -3", "round(x) == -3 && round(2.4) == 2", "x % 2 == 1.5", "y % -2 == -1", "y % 7 == 0",
        "isnan(y % 0)", "1 + y % 4 * 2 == 7", "log(z) == 0", "abs(log(y) - 1.9459101490553132) < 1e-15",
        "atan2(z, -1) == 2.356194490192345", "hypot(1, 2, 2, 4) == 5"}) {
    EXPECT_THAT(kept_by(pipeline, truth), ElementsAre(0)) << truth;
    EXPECT_THAT(kept_by(pipeline, fmt::format("!({})", truth)), ElementsAre()) << truth;
  }
}

TEST_P(Expressions, IndexIsThePlaceInTheFileThroughApplyAndUndo) {
  Engine engine(GetParam(), Graphics::opengl);
  Pipeline pipeline(engine, falling_line(5000), {.segment_shift = 11});
  EXPECT_THAT(kept_by(pipeline, "index % 1000 == 7"), ElementsAre(7, 1007, 2007, 3007, 4007));
  pipeline.apply();
  EXPECT_THAT(kept_by(pipeline, "index > 2007"), ElementsAre(3007, 4007));
  pipeline.undo();
  EXPECT_THAT(kept_by(pipeline, "INDEX == 8"), ElementsAre(8));
}

TEST_P(Expressions, IndexCountsWithinEachFileAndGivesWayToAField) {
  Engine engine(GetParam(), Graphics::opengl);
  Table table = falling_line(6);
  Pipeline slice(engine, table, {.first_index = 5'000'000'000});
  EXPECT_THAT(kept_by(slice, "index == 5000000002"), ElementsAre(2));

  table.parts = {{"a", 0, 4}, {"b", 4, 2}};
  Pipeline joined(engine, table);
  EXPECT_THAT(kept_by(joined, "index == 1"), ElementsAre(1, 5));

  add_column(table, {"Index", {ScalarType::uint8}}, {9, 9, 9, 1, 9, 9});
  Pipeline named(engine, table);
  EXPECT_THAT(kept_by(named, "index == 1"), ElementsAre(3));
}

RUN_IN_EACH_MODE(Expressions);

}  // namespace
}  // namespace cloudsieve

#include "core/field.hpp"

#include <gtest/gtest.h>

#include "support/files.hpp"

namespace cloudsieve {
namespace {

const std::vector<Field> fields{{"x"}, {"intensity"}, {"Intensity"}, {"gps_time"}};

TEST(Field, MatchesWithoutCaseAndTheExactNameWins) {
  EXPECT_EQ(find_field(fields, "GPS_Time"), 3);
  EXPECT_EQ(find_field(fields, "Intensity"), 2);
  EXPECT_EQ(find_field(fields, "intensity"), 1);
  EXPECT_EQ(find_field(fields, "y"), std::nullopt);
}

TEST(Field, AMissSuggestsTheNearestNameOrListsThemAll) {
  EXPECT_EQ(error_of([] { require_field(fields, "intensty", "tile.laz"); }),
            R"(no field "intensty" in tile.laz; did you mean "intensity"?)");
  EXPECT_EQ(error_of([] { require_field(fields, "ring", "tile.laz"); }),
            R"(no field "ring" in tile.laz; it has x, intensity, Intensity, gps_time)");
}

}  // namespace
}  // namespace cloudsieve

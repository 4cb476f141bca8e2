#include <gmock/gmock.h>

#include "support/modes.hpp"
#include "ui/desktop.hpp"

namespace cloudsieve {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class GroundCard : public InEachMode {};

TEST_P(GroundCard, ShowsItsDefaultsInFeetAndFollowsItsSliders) {
  // A field of 60 by 60 points a yard apart, 100 of them on a roof that is 6 feet up.
  std::string rows = "x y z\n";
  for (int y = 0; y < 60; ++y) {
    for (int x = 0; x < 60; ++x) rows += fmt::format("{} {} {}\n", 3 * x, 3 * y, x / 10 == 2 && y / 10 == 3 ? 6 : 0);
  }
  const ScratchDir folder;
  Desktop desktop(fmt::format("{} --crs EPSG:2992 --backend {}", folder.write("field.xyz", rows).string(), backend()));
  desktop.click("Add step");
  desktop.click("choose Ground");
  EXPECT_THAT(desktop.text("step 2 cell"), StartsWith("3.28"));
  EXPECT_THAT(desktop.text("step 2 height"), StartsWith("1.64"));
  EXPECT_EQ(desktop.text("step 2 slope"), "0.15");
  EXPECT_EQ(desktop.text("step 2 Found count"), "3,500");

  desktop.drag(desktop.spot("step 2 high handle"), desktop.spot("step 2", 0.9));
  EXPECT_EQ(desktop.text("step 2 Found count"), "3,600");
  desktop.type("step 2 height", "1");
  EXPECT_EQ(desktop.text("step 2 Found count"), "3,500");

  // Neither the opening nor the search for walls now gets across the roof.
  desktop.drag(desktop.spot("step 2 window slider", 0.5), desktop.spot("step 2 window slider", 0));
  EXPECT_GT(desktop.text("step 2 Found count"), "3,500");
  EXPECT_THAT(read_bytes(desktop.save("Recipe…", "ground.json")), HasSubstr(R"("window=6.6,height=1")"));
}

RUN_IN_EACH_MODE(GroundCard);

}  // namespace
}  // namespace cloudsieve

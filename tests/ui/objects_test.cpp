// The job of docs/objects.md, on a simulated street whose cars are known.

#include <gmock/gmock.h>

#include <glm/trigonometric.hpp>

#include "support/modes.hpp"
#include "support/street.hpp"
#include "ui/desktop.hpp"

namespace cloudsieve {
namespace {

using testing::EndsWith;

class Objects : public InEachMode {};
RUN_IN_EACH_MODE(Objects);

TEST_P(Objects, BoxTheCarsAndIsolateOne) {
  const ScratchDir scratch;
  Desktop desktop(fmt::format("{} --backend {} --view top --plane 0.1:15 --invert",
                              scratch.write("street.bin", street::scan_file(600)).string(), backend()));
  desktop.click("Add step");
  desktop.click("choose Clusters");
  EXPECT_EQ(desktop.text("colour"), "cluster");
  desktop.type("step 2 radius", "0.7");
  desktop.type("step 2 fewest", "80");
  EXPECT_THAT(desktop.text("step 2 clusters"), EndsWith(": 7"));
  const std::string all = desktop.text("kept");
  desktop.click("Fit");

  const Image aligned = desktop.screenshot();
  desktop.click("Look");
  desktop.click("boxes Upright");
  desktop.click("Look");
  EXPECT_FALSE(compare(desktop.screenshot(), aligned).matches());

  // The middle of the side that faces the sensor.
  const street::Car car = street::cars()[3];
  const double turn = glm::radians(car.degrees);
  desktop.click(desktop.spot_of({car.x - std::sin(turn) * street::car_width / 2,
                                 car.y + std::cos(turn) * street::car_width / 2, street::road_z + 0.9}));
  EXPECT_NEAR(std::stod(desktop.text("cluster Length")), street::car_length, 0.2);
  EXPECT_NEAR(std::stod(desktop.text("cluster Width")), street::car_width, 0.2);
  EXPECT_NEAR(std::stod(desktop.text("cluster Turn from x")), car.degrees, 2);
  desktop.click("Isolate");
  EXPECT_EQ(desktop.text("kept"), desktop.text("cluster Points"));
  desktop.click("Show all clusters");
  EXPECT_EQ(desktop.text("kept"), all);

  desktop.drag(desktop.spot("step 2 low handle"), desktop.spot("step 2", 0.98));
  EXPECT_THAT(desktop.text("step 2 clusters"), EndsWith(": 1"));
  EXPECT_FALSE(desktop.shows("Isolate")) << "its number may now be another's";
}

}  // namespace
}  // namespace cloudsieve

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "core/text.hpp"
#include "render/image.hpp"
#include "support/modes.hpp"
#include "support/program.hpp"
#include "ui/desktop.hpp"

namespace cloudsieve {
namespace {

using testing::HasSubstr;

/// 101 levels of 10 by 5 points: z is 0 to 100, x is 0 to 90 and y is 0 to 40.
std::string tower() {
  std::string csv = "x,y,z,intensity\n";
  for (int i = 0; i < 5050; ++i) csv += fmt::format("{},{},{},{}\n", i % 10 * 10, i / 10 % 5 * 10, i / 50, i % 10);
  return csv;
}

class Window : public InEachMode {
 protected:
  Desktop open() {
    return Desktop(fmt::format("{} --backend {}", word(scratch_.write("tower.csv", tower())), backend()));
  }

  ScratchDir scratch_;
};
RUN_IN_EACH_MODE(Window);

TEST_P(Window, DraggingTheSliderChangesTheCountAndTheBox) {
  Desktop desktop = open();
  EXPECT_EQ(desktop.text("mode"), backend());
  EXPECT_EQ(desktop.text("kept"), "5,050");
  EXPECT_EQ(desktop.text("box"), "90.00 × 40.00 × 100.00");
  const Image whole = desktop.screenshot();

  const Spot low = desktop.spot("step 1 low handle");
  const Spot high = desktop.spot("step 1 high handle");
  desktop.move(high);
  desktop.send("mousedown 1");
  for (const int level : {70, 30}) {
    // Half a level above, with the button still held.
    desktop.move({low.x + (high.x - low.x) * (2 * level + 1) / 200 + 1, high.y});
    EXPECT_EQ(std::floor(std::stod(desktop.text("step 1 high"))), level);
    EXPECT_EQ(desktop.text("kept"), with_commas(50 * (level + 1)));
    EXPECT_EQ(desktop.text("box"), fmt::format("90.000 × 40.000 × {}.000", level));
  }
  desktop.send("mouseup 1");
  EXPECT_FALSE(compare(desktop.screenshot(), whole).matches());

  desktop.drag(desktop.spot("step 1 high handle"), {high.x + 10, high.y});
  EXPECT_EQ(desktop.text("step 1 high"), "");
  EXPECT_EQ(compare(desktop.screenshot(), whole).pixels, 0);
  EXPECT_EQ(desktop.quit(), 0);
}

TEST_P(Window, TypedThresholdsCanBeAppliedUndoneAndSaved) {
  Desktop desktop = open();
  desktop.type("step 1 low", "ten");
  EXPECT_THAT(desktop.text("notice"), HasSubstr("is not a bound"));
  desktop.type("step 1 low", "91");
  desktop.click("Add step");
  desktop.click("choose intensity");
  desktop.type("step 2 high", "p20");
  EXPECT_EQ(desktop.text("kept"), "100");

  desktop.click("Apply");
  EXPECT_FALSE(desktop.shows("step 1"));
  EXPECT_EQ(desktop.text("kept"), "100");
  desktop.save("Points…", "top.ply");
  EXPECT_THAT(
      run_program("info --json " + word(desktop.folder() / "top.ply")).out,
      testing::AllOf(HasSubstr(R"("points":100,)"), HasSubstr(R"({"min":[0.0,0.0,91.0],"max":[10.0,40.0,100.0]})")));

  desktop.send("key ctrl+z");
  EXPECT_EQ(desktop.text("step 2 high"), "p20");
  desktop.click("step 1 remove");
  EXPECT_EQ(desktop.text("kept"), "1,010");
}

TEST_P(Window, AnOutlierStepIsASliderAndItsRecipeGivesTheSamePoints) {
  Desktop desktop = open();
  desktop.click("Add step");
  desktop.click("choose Radius outliers");
  desktop.type("step 2 Radius", "2");
  desktop.type("step 2 Neighbours", "4");
  // Only the two levels at each end lack some of their four neighbours in z.
  EXPECT_EQ(desktop.text("kept"), "4,850");
  desktop.drag(desktop.spot("step 2 low handle"), desktop.spot("step 2"));
  EXPECT_EQ(desktop.text("step 2 Neighbours"), "3");
  EXPECT_EQ(desktop.text("kept"), "4,950");

  desktop.click("step 2 menu");
  desktop.click("choose Invert");
  EXPECT_EQ(desktop.text("kept"), "100");
  desktop.click("step 2 switch");
  EXPECT_EQ(desktop.text("kept"), "5,050");
  desktop.send("key ctrl+z");
  desktop.click("Undo");
  EXPECT_EQ(desktop.text("kept"), "4,950");
  desktop.click("Redo");
  desktop.click("step 2 menu");
  desktop.click("choose Move up");
  EXPECT_EQ(desktop.text("step 1 kept"), "100");

  desktop.click("step 2 menu");
  desktop.click("choose Fly to the maximum");
  EXPECT_EQ(desktop.text("notice"), "z is 100 at point 5000: 0, 0, 100");
  desktop.click("Save");
  desktop.click("choose Copy as a command");
  EXPECT_THAT(desktop.text("notice"), testing::EndsWith(" --radius 2:3 --invert --range z::"));
  desktop.save("Recipe…", "ends.json");
  EXPECT_THAT(run_program(fmt::format("info --json {} --recipe {}", word(scratch_.path() / "tower.csv"),
                                      word(desktop.folder() / "ends.json")))
                  .out,
              HasSubstr(R"("kept":100,)"));
}

TEST_P(Window, TheMouseMovesTheCameraAndFitBringsItBack) {
  Desktop desktop = open();
  desktop.click("Fit");
  const Image start = desktop.screenshot();
  const Spot middle = desktop.spot("picture");
  const Spot aside = desktop.spot("picture", 0.6, 0.6);
  const auto expect_restored_by = [&](const std::function<void()>& restore) {
    EXPECT_FALSE(compare(desktop.screenshot(), start).matches());
    restore();
    EXPECT_TRUE(compare(desktop.screenshot(), start).matches());
  };
  desktop.drag(middle, aside, 3);
  expect_restored_by([&] { desktop.send("key f"); });
  desktop.send("click 4");
  expect_restored_by([&] { desktop.click("Fit"); });
  desktop.drag(middle, aside);
  expect_restored_by([&] { desktop.click("3D"); });
}

TEST_P(Window, TheCameraOrbitsAboutTheCursorFocusesAndFlies) {
  Desktop desktop = open();
  desktop.click("Fit");
  const glm::dvec3 corner(90, 0, 100);
  const Spot before = desktop.spot_of(corner);
  const double heading = desktop.camera().heading;
  desktop.drag(before, {before.x - 100, before.y + 30});
  EXPECT_NEAR(desktop.camera().heading - heading, 0.6, 0.01);
  EXPECT_NEAR(desktop.spot_of(corner).x, before.x, 4);
  EXPECT_NEAR(desktop.spot_of(corner).y, before.y, 4);

  desktop.click(desktop.spot_of(corner), 2);
  const Camera focused = desktop.camera();
  EXPECT_EQ(focused.target, corner);
  EXPECT_FALSE(desktop.shows("point x"));
  desktop.send("key w");
  EXPECT_NEAR(glm::dot(glm::normalize(desktop.camera().target - corner), focused.forward()), 1, 1e-9);
  const double height = desktop.camera().target.z;
  desktop.send("key e");
  EXPECT_GT(desktop.camera().target.z, height);

  desktop.click("Ortho");
  EXPECT_FALSE(desktop.camera().perspective);
  desktop.click("Look");
  desktop.click("up -y");
  desktop.click("Front");
  EXPECT_LT(desktop.spot_of({0, 0, 0}).y, desktop.spot_of({0, 40, 0}).y);
}

TEST_P(Window, AnIdleWindowDrawsNothing) {
  Desktop desktop = open();
  int frames = 0;
  // A tooltip may still come up for a moment.
  for (int second = 0; second < 30 && frames != desktop.frames_drawn(); ++second) {
    frames = desktop.frames_drawn();
    sleep(1);
  }
  EXPECT_EQ(desktop.frames_drawn(), frames);
}

}  // namespace
}  // namespace cloudsieve

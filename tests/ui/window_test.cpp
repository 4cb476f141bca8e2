#include <fmt/format.h>
#include <gmock/gmock.h>

#include "cloud/field.hpp"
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

  static Image screenshot(Desktop& desktop) {
    desktop.send("key F12");
    const auto file = desktop.folder() / "cloudsieve-001.png";
    Image image = read_png(file);
    std::filesystem::remove(file);
    return image;
  }

  ScratchDir scratch_;
};
RUN_IN_EACH_MODE(Window);

TEST_P(Window, DraggingTheSliderChangesTheCountAndTheBox) {
  Desktop desktop = open();
  EXPECT_EQ(desktop.text("mode"), backend());
  EXPECT_EQ(desktop.text("kept"), "5,050");
  EXPECT_EQ(desktop.text("box"), "90.000 × 40.000 × 100.000");
  const Image whole = screenshot(desktop);

  const Spot low = desktop.spot("step 1 low handle");
  const Spot high = desktop.spot("step 1 high handle");
  desktop.move(high);
  desktop.send("mousedown 1");
  for (const int level : {70, 30}) {
    // Half a level above, with the button still held.
    desktop.move({low.x + (high.x - low.x) * (2 * level + 1) / 200 + 1, high.y});
    EXPECT_EQ(std::floor(std::stod(desktop.text("step 1 high"))), level);
    EXPECT_EQ(desktop.text("kept"), with_commas(50 * (level + 1)));
    EXPECT_EQ(desktop.text("box"), fmt::format("90.0000 × 40.0000 × {}.0000", level));
  }
  desktop.send("mouseup 1");
  EXPECT_FALSE(compare(screenshot(desktop), whole).matches());

  desktop.drag(desktop.spot("step 1 high handle"), {high.x + 10, high.y});
  EXPECT_EQ(desktop.text("step 1 high"), "");
  EXPECT_EQ(compare(screenshot(desktop), whole).pixels, 0);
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
  desktop.click("Save…");
  desktop.type("save path", "top.ply");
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
  desktop.type("step 2 R", "2");
  desktop.type("step 2 N", "4");
  // Only the two levels at each end lack some of their four neighbours in z.
  EXPECT_EQ(desktop.text("kept"), "4,850");
  desktop.drag(desktop.spot("step 2 low handle"), desktop.spot("step 2"));
  EXPECT_EQ(desktop.text("step 2 N"), "3");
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
  desktop.click("Command");
  EXPECT_THAT(desktop.text("notice"), testing::EndsWith(" --radius 2:3 --invert --range z::"));
  desktop.click("Recipe…");
  desktop.type("save path", "ends.json");
  EXPECT_THAT(run_program(fmt::format("info --json {} --recipe {}", word(scratch_.path() / "tower.csv"),
                                      word(desktop.folder() / "ends.json")))
                  .out,
              HasSubstr(R"("kept":100,)"));
}

TEST_P(Window, TheMouseMovesTheCameraAndFitBringsItBack) {
  Desktop desktop = open();
  const Image start = screenshot(desktop);
  const Spot middle = desktop.spot("picture");
  const Spot aside = desktop.spot("picture", 0.6, 0.6);
  const auto expect_restored_by = [&](const std::function<void()>& restore) {
    EXPECT_FALSE(compare(screenshot(desktop), start).matches());
    restore();
    EXPECT_TRUE(compare(screenshot(desktop), start).matches());
  };
  desktop.drag(middle, aside, 3);
  expect_restored_by([&] { desktop.send("key f"); });
  desktop.send("click 4");
  expect_restored_by([&] { desktop.click("Fit"); });
  desktop.drag(middle, aside);
  expect_restored_by([&] { desktop.drag(aside, middle); });
}

}  // namespace
}  // namespace cloudsieve

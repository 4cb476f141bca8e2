#include <gmock/gmock.h>

#include "render/palette.hpp"
#include "support/modes.hpp"
#include "support/program.hpp"
#include "ui/profile_driver.hpp"

namespace cloudsieve {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

constexpr Screen small{{1000, 600}};

/// A floor of 41 by 21 points a unit apart, and a roof 3 above those from x = 10 to 14. All are of class 1.
std::string shed() {
  std::string text = "x,y,z,classification\n";
  for (int x = 0; x <= 40; ++x) {
    for (int y = 0; y <= 20; ++y) {
      text += fmt::format("{},{},0,1\n", x, y);
      if (x >= 10 && x <= 14) text += fmt::format("{},{},3,1\n", x, y);
    }
  }
  return text;
}

std::vector<double> section_of(const Desktop& desktop) {
  std::istringstream text(desktop.text("section"));
  return {std::istream_iterator<double>(text), {}};
}

int pixels_in_profile(Desktop& desktop, Rgba colour) {
  const Image image = desktop.screenshot(true);
  // Beneath the tools, which have swatches.
  const Spot min{desktop.spot("profile", 0, 0).x, desktop.spot("stroke class", 0, 1).y};
  const Spot max = desktop.spot("profile", 1, 1);
  int pixels = 0;
  for (std::ptrdiff_t y = min.y; y < max.y; ++y) {
    for (int x = min.x; x < max.x; ++x)
      pixels += std::equal(colour.begin(), colour.begin() + 3, &image.rgb[3 * (y * image.size.width + x)]) ? 1 : 0;
  }
  return pixels;
}

class ProfilePane : public InEachMode {
 protected:
  std::string kept(const std::string& arguments) const {
    const Outcome outcome = run_program(fmt::format("info {} {} --json --backend cpu", word(shed_), arguments));
    return outcome.status == 0 ? nlohmann::json::parse(outcome.out)["kept"].dump() : outcome.error;
  }

  ScratchDir scratch_;
  std::filesystem::path shed_ = scratch_.write("shed.csv", shed());
};
RUN_IN_EACH_MODE(ProfilePane);

TEST_P(ProfilePane, StrokesClassifyTheSectionsPointsAndFoldIntoOneCard) {
  Desktop desktop(fmt::format("{} --backend {}", word(shed_), backend()), small);
  lay_out_section(desktop, {-0.5, 5, 0}, {30.5, 5, 0});
  desktop.type("section thickness", "3");
  EXPECT_THAT(section_of(desktop), Pointwise(DoubleNear(0.2), {-0.5, 5.0, 30.5, 5.0, 3.0}));
  EXPECT_EQ(desktop.text("kept"), "966");

  desktop.click("Below");
  trace_in_profile(desktop, {{2, 1}, {22, 1}});
  desktop.send("key Up");
  EXPECT_NEAR(section_of(desktop)[1], 8, 0.2);
  for (const char* widget : {"Inside", "stroke class", "choose class 6"}) desktop.click(widget);
  trace_in_profile(desktop, {{9, 2}, {13, 2}, {13, 4}, {9, 4}});
  EXPECT_EQ(pixels_in_profile(desktop, class_colour(6)), 3 * 9);
  desktop.click("Above");
  trace_in_profile(desktop, {{0, -1}, {31, -1}});
  EXPECT_EQ(desktop.text("step 2 strokes"), "strokes: 3");
  desktop.click("Undo");
  EXPECT_EQ(desktop.text("step 2 strokes"), "strokes: 2");
  EXPECT_FALSE(desktop.shows("step 3 title"));

  const std::string recipe = "--recipe " + word(desktop.save("Recipe…", "fix.json"));
  EXPECT_EQ(kept(recipe + " --class 2"), "60");
  EXPECT_EQ(kept(recipe + " --class 2 --crop 2,4,0,21,6,0"), "60");
  EXPECT_EQ(kept(recipe + " --class 6"), "9");
  EXPECT_EQ(kept(recipe + " --class 6 --crop 10,7,3,12,9,3"), "9");
  desktop.click("step 2 stroke 1");
  EXPECT_NEAR(section_of(desktop)[1], 5, 0.2);
  desktop.click("step 2 stroke 1 remove");
  EXPECT_EQ(desktop.text("step 2 stroke 1"), "6 inside");
}

TEST_P(ProfilePane, TheSectionTurnsLiesFlatAndIsKeptInTheSession) {
  Desktop desktop(fmt::format("{} --backend {}", word(shed_), backend()), small);
  lay_out_section(desktop, {5.5, 10, 0}, {25.5, 10, 0});
  desktop.type("section thickness", "1");
  desktop.type("exaggeration", "1.5");
  const Spot floor = spot_in_profile(desktop, {6.5, 0});
  const Spot roof = spot_in_profile(desktop, {6.5, 3});
  EXPECT_NEAR(floor.y - roof.y, spot_in_profile(desktop, {11, 0}).x - floor.x, 1);
  EXPECT_NEAR(desktop.spot("mark up 2").y, spot_in_profile(desktop, {0, 2}).y, 2);
  EXPECT_NEAR(desktop.spot("mark across 10").x, spot_in_profile(desktop, {10, 0}).x, 2);
  desktop.click("Distance");
  for (const Spot spot : {floor, roof}) desktop.click(spot);
  const auto session = desktop.save("Session…", "work.json");
  EXPECT_EQ(nlohmann::json::parse(read_bytes(session))["measurements"].dump(), "[[[12.0,10.0,0.0],[12.0,10.0,3.0]]]");

  const std::vector<double> saved = section_of(desktop);
  desktop.send("key Escape");
  desktop.send("key --repeat 18 --delay 1 comma");
  EXPECT_THAT(section_of(desktop), Pointwise(DoubleNear(0.2), {15.5, 0.0, 15.5, 20.0, 1.0}));
  desktop.click("Close the profile");
  EXPECT_FALSE(desktop.shows("profile"));
  desktop.drop({session});
  EXPECT_EQ(section_of(desktop), saved);
  EXPECT_EQ(desktop.text("exaggeration"), "1.5");

  desktop.drag(desktop.spot("section end"), desktop.spot_of({12.5, 10, 3}));
  for (const char* widget : {"profile menu", "choose Keep only the section"}) desktop.click(widget);
  EXPECT_EQ(desktop.text("kept"), "10");
  for (const char* widget : {"Undo", "Level"}) desktop.click(widget);
  desktop.type("section height", "3");
  EXPECT_EQ(desktop.text("title up"), "y");
  for (const char* widget : {"profile menu", "choose Keep only the section"}) desktop.click(widget);
  EXPECT_EQ(desktop.text("kept"), "105");
}

TEST_P(ProfilePane, ALassoDrawnInASlabStaysInIt) {
  Desktop desktop(fmt::format("{} --slab 0,5,0:0,1,0:2 --view front --backend {}", word(shed_), backend()), small);
  desktop.click("Lasso");
  trace(desktop, {desktop.spot_of({9, 5, 2}), desktop.spot_of({15, 5, 2}), desktop.spot_of({15, 5, 4}),
                  desktop.spot_of({9, 5, 4})});
  desktop.click("step 1 switch");
  EXPECT_EQ(desktop.text("kept"), "15");
  desktop.click("step 2 within");
  EXPECT_EQ(desktop.text("kept"), "105");
}

TEST_P(ProfilePane, LayersAreTintedFlippedAndSeenInOneProfile) {
  Desktop desktop(fmt::format("{0} --layer {0} --translate 0,0,1 --backend {1}", word(shed_), backend()), small);
  desktop.click("Tint the layers");
  lay_out_section(desktop, {5.5, 10, 0}, {25.5, 10, 0});
  desktop.type("section thickness", "1");
  const auto shown = [&] {
    return std::array{pixels_in_profile(desktop, colour_of(Tint::teal)) > 0,
                      pixels_in_profile(desktop, colour_of(Tint::orange)) > 0};
  };
  EXPECT_THAT(shown(), ElementsAre(true, true));
  desktop.click("layer 1");
  desktop.send("key t");
  EXPECT_THAT(shown(), ElementsAre(false, true));
  desktop.send("key t");
  EXPECT_THAT(shown(), ElementsAre(true, false));
  desktop.send("key shift+t");
  EXPECT_THAT(shown(), ElementsAre(true, true));
  desktop.click("Tint the layers");
  EXPECT_THAT(shown(), ElementsAre(false, false));

  desktop.send("key --repeat 11 --delay 1 Up");
  EXPECT_TRUE(desktop.shows("empty section"));
  desktop.send("key Down");
  EXPECT_FALSE(desktop.shows("empty section"));
}

}  // namespace
}  // namespace cloudsieve

// Two flights over one yard, of which the later has a stack on it.

#include <gmock/gmock.h>

#include "core/crs/systems.hpp"
#include "core/text.hpp"
#include "formats/fixtures.hpp"
#include "render/palette.hpp"
#include "support/modes.hpp"
#include "support/program.hpp"
#include "ui/desktop.hpp"

namespace cloudsieve {
namespace {

using testing::HasSubstr;

/// LasFile has one offset for all three axes.
const glm::dvec3 corner(1000);

/// Level ground of 30 by 20 m with a point every half metre. The stack is from 10 to 20 in x, and from 6 to 14 in y.
std::string flight(double stack_height, const char* system = "EPSG:25832") {
  LasFile file{.minor = 4, .format = 6, .vlrs = {las_vlr("LASF_Projection", 2112, parse_system(system).wkt())}};
  for (int x = 0; x < 60; ++x) {
    for (int y = 0; y < 40; ++y) {
      const bool is_on_stack = x >= 20 && x < 40 && y >= 12 && y < 28;
      const glm::dvec3 offset(0.25 + 0.5 * x, 0.25 + 0.5 * y, is_on_stack ? stack_height : 0);
      const glm::ivec3 stored = glm::round(offset / file.scale);
      file.add(bytes_of(stored.x, stored.y, stored.z, std::uint16_t{0}, std::uint8_t{0x11}));
    }
  }
  return file.bytes();
}

double number(const Desktop& desktop, const std::string& widget) { return std::stod(desktop.text(widget)); }

void click_all(Desktop& desktop, std::initializer_list<const char*> widgets) {
  for (const char* widget : widgets) desktop.click(widget);
}

class TwoFlights : public InEachMode {
 protected:
  [[nodiscard]] static Desktop open(const std::string& arguments) {
    return Desktop(fmt::format("{} --view top --backend {}", arguments, backend()));
  }

  ScratchDir scratch_;
  std::filesystem::path may_ = scratch_.write("may.las", flight(0));
  std::filesystem::path june_ = scratch_.write("june.las", flight(4));
};
RUN_IN_EACH_MODE(TwoFlights);

TEST_P(TwoFlights, GiveAChangeMapAndAVolumeAndSoDoTheSessionAndTheRecipe) {
  Desktop desktop = open(word(may_));
  click_all(desktop, {"Open", "file june.las", "As a new layer", "Add step", "choose Change (M3C2)"});
  EXPECT_EQ(desktop.text("step 2 reference"), "may.las");
  EXPECT_EQ(desktop.text("layer 1 shown"), "off");
  EXPECT_EQ(desktop.text("colour"), "m3c2");
  EXPECT_EQ(desktop.text("step 3 found max"), "+4.000 m");
  EXPECT_EQ(number(desktop, "step 3 found median"), 0);

  // Every cylinder's share of the stack comes to the stack's share of the yard, whatever the radius.
  const std::string first_rms = desktop.text("step 3 found rms");
  desktop.click(desktop.spot("step 3 cylinder slider", 0.75));
  EXPECT_NE(desktop.text("step 3 found rms"), first_rms);
  EXPECT_NEAR(number(desktop, "step 3 found mean"), 4 * 80 / 600.0, 0.01);

  const auto colour_at = [&](glm::dvec3 offset) {
    const Image image = desktop.screenshot(true);
    const Spot spot = desktop.spot_of(corner + offset);
    const std::uint8_t* rgb = &image.rgb.at(3 * (std::size_t{1} * spot.y * image.size.width + spot.x));
    return glm::ivec3(rgb[0], rgb[1], rgb[2]);
  };
  const glm::ivec3 risen = colour_at({15.25, 10.25, 4});
  const glm::ivec3 unchanged = colour_at({3.25, 10.25, 0});
  EXPECT_GT(risen.r, 2 * risen.b);
  EXPECT_NEAR(unchanged.r, unchanged.b, 4);

  desktop.click("step 3 significant");
  EXPECT_EQ(desktop.text("kept"), desktop.text("step 3 found significant"));
  // The stack's own points, and some of those whose cylinders reach it.
  const double rim = 2 * number(desktop, "step 3 cylinder");
  EXPECT_THAT(number(desktop, "kept"),
              testing::AllOf(testing::Ge(20 * 16), testing::Le((20 + 2 * rim) * (16 + 2 * rim))));
  desktop.click("step 3 significant");
  const double mean = number(desktop, "step 3 found mean");
  const double rms = number(desktop, "step 3 found rms");

  desktop.click("Volume");
  for (const auto& [x, y] : {std::pair{7, 3}, {23, 3}, {23, 17}, {7, 17}, {7, 3}})
    desktop.click(desktop.spot_of(corner + glm::dvec3(x, y, 0)));
  desktop.click("volume base Layer");
  EXPECT_EQ(desktop.text("volume layer"), "may.las");
  EXPECT_NEAR(number(desktop, "volume Cut"), 10 * 8 * 4, 1);
  EXPECT_EQ(number(desktop, "volume Fill"), 0);

  const auto recipe = desktop.save("Recipe…", "change.json");
  const auto found = nlohmann::json::parse(run_program("info --json " + word(june_) + " --recipe " + word(recipe)).out);
  EXPECT_NEAR(found["steps"][2]["mean"], mean, 5e-4);
  EXPECT_NEAR(found["steps"][2]["rms"], rms, 5e-4);
  EXPECT_EQ(with_commas(found["steps"][2]["significant"]), desktop.text("step 3 found significant"));
  const auto volume =
      nlohmann::json::parse(run_program(fmt::format("volume --json {} --recipe {} --against {} --cell {}", word(june_),
                                                    word(recipe), word(may_), desktop.text("volume cell")))
                                .out);
  EXPECT_NEAR(volume["above"], number(desktop, "volume Cut"), 0.05);

  const std::string cut = desktop.text("volume Cut");
  const auto session = desktop.save("Session…", "yard.json");
  // The two may share a display.
  EXPECT_EQ(desktop.quit(), 0);
  Desktop again = open(word(session));
  again.click("layer 2");
  EXPECT_EQ(again.text("step 2 reference"), "may.las");
  EXPECT_EQ(number(again, "step 3 found mean"), mean);
  EXPECT_EQ(number(again, "step 3 found rms"), rms);
  again.click("Volume");
  EXPECT_EQ(again.text("volume Cut"), cut);
}

TEST_P(TwoFlights, AnEditToTheReferenceMeasuresAgainAndACycleIsRefused) {
  Desktop desktop = open(fmt::format("{} --against layer:2 --distance --layer {}", word(may_), word(june_)));
  // The stack is 4 m up, and its middle 4 m from the ground beside it.
  EXPECT_EQ(number(desktop, "step 2 found max"), 4);
  desktop.click("layer 2");
  desktop.type("step 1 low", "1001");
  desktop.click("layer 1");
  EXPECT_EQ(number(desktop, "step 2 found min"), 4);
  desktop.click("Undo");
  EXPECT_EQ(number(desktop, "step 2 found min"), 0);

  click_all(desktop, {"step 2 switch", "step 1 switch", "layer 2", "Add step", "choose Distance", "layer 1"});
  desktop.click("step 1 switch");
  EXPECT_THAT(desktop.text("notice"), HasSubstr("each would depend on the other"));
  EXPECT_EQ(desktop.text("step 1 switch"), "off");

  desktop.click("layer 1 close");
  EXPECT_EQ(desktop.text("step 2 reference"), "may.las (closed)");
  desktop.type("step 1 low", "1001");
  EXPECT_EQ(number(desktop, "step 3 found mean"), 4);
}

TEST_P(TwoFlights, WithNoOtherLayerAFileIsAskedForAndItsSystemMustAgree) {
  scratch_.write("elsewhere.las", flight(0, "EPSG:25833"));
  Desktop desktop = open(word(june_));
  click_all(desktop, {"Add step", "choose Distance", "Cancel"});
  EXPECT_FALSE(desktop.shows("step 2 title"));
  click_all(desktop, {"Add step", "choose Distance", "file may.las", "Use file"});
  EXPECT_EQ(number(desktop, "step 3 found max"), 4);
  click_all(desktop, {"step 2 reference", "choose A file…", "file elsewhere.las", "Use file"});
  EXPECT_THAT(desktop.text("notice"), HasSubstr("UTM zone 33N"));
  EXPECT_EQ(desktop.text("step 3 switch"), "off");
}

}  // namespace
}  // namespace cloudsieve

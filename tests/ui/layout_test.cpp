#include <gmock/gmock.h>

#include "support/modes.hpp"
#include "support/program.hpp"
#include "ui/desktop.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

constexpr Screen smallest{{1280, 720}};

std::string session() { return word(source_dir() / "tests/fixtures/session-v1.json"); }

class WholeWindow : public InEachMode {
 protected:
  /// The picture stays in screenshots/, to be looked at after a failure or to become the reference.
  static void expect_window(Desktop& desktop, const std::string& name) {
    desktop.move(desktop.spot("status", 0.6));
    Image image = desktop.screenshot(true);
    // The mode, the device and the frame's time differ from machine to machine.
    const Spot corner = desktop.spot("status", 0.65, 0);
    for (std::ptrdiff_t y = corner.y; y < image.size.height; ++y)
      std::fill_n(image.rgb.begin() + 3 * (y * image.size.width + corner.x), 3 * (image.size.width - corner.x), 0);
    fs::create_directories("screenshots");
    write_png(image, fmt::format("screenshots/window-{}-{}.png", name, backend()));
    const Image reference = read_png(source_dir() / fmt::format("tests/screenshot/references/window-{}.png", name));
    ASSERT_EQ(image.size, reference.size);
    const Difference difference = compare(image, reference);
    write_png(difference.picture, fmt::format("screenshots/window-{}-{}.diff.png", name, backend()));
    EXPECT_TRUE(difference.matches()) << name << ": " << difference.pixels << " pixels differ";
  }
};
RUN_IN_EACH_MODE(WholeWindow);

TEST_P(WholeWindow, TheWindowWithItsPanelsMatches) {
  Desktop desktop("sample:400000 --range z:p1:p99 --color height --backend " + backend(), smallest);
  for (const char* widget : {"Look", "Fit", "Box"}) desktop.click(widget);
  expect_window(desktop, "panels");
}

TEST_P(WholeWindow, TheWindowOnASessionMatches) {
  Desktop desktop(session() + " --backend " + backend(), smallest);
  desktop.click(desktop.spot("picture", 0.6, 0.6));
  expect_window(desktop, "session");
}

TEST_P(WholeWindow, TheShortcutSheetMatches) {
  Desktop desktop("sample:0 --backend " + backend(), smallest);
  desktop.click("Help");
  expect_window(desktop, "shortcuts");
}

TEST(Letters, ThatTheBuiltInFontLacksComeFromTheSystems) {
  const ScratchDir scratch;
  // Of the Ubuntu fonts, only the monospaced one draws boxes. Without it both names are the same stand-ins.
  const auto differing = [&](const std::string& fonts) {
    const fs::path config = scratch.write(
        "fonts.conf",
        fmt::format("<fontconfig><dir>{}</dir><cachedir>{}</cachedir></fontconfig>", fonts, scratch.path().string()));
    Desktop desktop("sample:0 --tint teal --backend cpu", smallest, "FONTCONFIG_FILE=" + word(config));
    std::vector<Image> images;
    for (const char* name : {"╬╬╬╬", "────"}) {
      desktop.drop(
          {scratch.write("s.json", fmt::format(R"({{"cloudsieve_session": 2, "look": {{"legend": true}}, "layers":
          [{{"name": "{}", "files": [{{"path": "sample:0"}}], "look": {{"tint": "teal"}}}}]}})",
                                               name))});
      images.push_back(desktop.screenshot(true));
      desktop.send("key Escape");
    }
    const auto differs = [&](Spot from, Spot to) {
      for (std::ptrdiff_t y = from.y; y < to.y; ++y) {
        const auto row = [&](int image, int x) {
          return images[image].rgb.begin() + 3 * (y * smallest.size.width + x);
        };
        if (!std::equal(row(0, from.x), row(0, to.x), row(1, from.x))) return true;
      }
      return false;
    };
    return std::pair{differs(desktop.spot("name", 0, 0), desktop.spot("name", 1, 1)),
                     differs(desktop.spot("picture", 0.88, 0.93), desktop.spot("picture", 1, 1))};
  };
  EXPECT_EQ(differing(FONT_DIR), std::pair(true, true)) << "in the panel, and in the legend";
  EXPECT_EQ(differing(scratch.path() / "none"), std::pair(false, false));
}

TEST(SmallestWindow, HasRoomForEveryButtonAndEveryStep) {
  Desktop desktop("sample:100 --backend cpu", {{640, 400}});
  int edge = 0;
  for (const char* button : {"Open", "Save", "Undo", "Inspect", "Profile", "Crop", "Lasso", "Look", "Help"}) {
    EXPECT_GE(desktop.spot(button, 0).x, edge) << button;
    edge = desktop.spot(button, 1).x;
  }
  EXPECT_LE(edge, 640);
  EXPECT_GE(desktop.spot("3D", 0).x, desktop.spot("picture", 0).x);
  desktop.click("Add step");
  for (const auto& [name, widget] : desktop.widgets().items()) {
    if (name.starts_with("choose ")) {
      EXPECT_LE(desktop.spot(name, 1).x, 640) << name;
    }
  }
}

TEST(HighDensity, A4kScreenHasTheLayoutOfOneOfHalfItsSides) {
  Desktop ordinary("sample:2000 --backend cpu", {{1920, 1080}});
  Desktop dense("sample:2000 --backend cpu", {{3840, 2160}, 192});
  ASSERT_GT(ordinary.widgets().size(), 30);
  for (const auto& [name, widget] : ordinary.widgets().items()) {
    if (name == "mode" || name == "device" || name == "frame time") continue;
    // Letters are hinted to whole pixels, which adds up along a row.
    EXPECT_NEAR(dense.spot(name).x, 2 * ordinary.spot(name).x, 24) << name;
    EXPECT_NEAR(dense.spot(name).y, 2 * ordinary.spot(name).y, 8) << name;
  }
}

}  // namespace
}  // namespace cloudsieve

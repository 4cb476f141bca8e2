#include <gmock/gmock.h>

#include <cmath>

#include "core/rigid.hpp"
#include "formats/fixtures.hpp"
#include "steps/matrix_file.hpp"
#include "steps/transforms.hpp"
#include "support/modes.hpp"
#include "support/program.hpp"
#include "ui/desktop.hpp"

namespace cloudsieve {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr int side = 41;

Position on_hills(int x, int y) {
  return {1.0 * x, 1.0 * y, 2 * std::sin(0.21 * x + 0.1 * y) + std::cos(0.33 * y - 0.004 * x * x)};
}

/// A grid of points 1 apart, far enough to be clicked one by one.
std::string hills(const Matrix& motion) {
  std::string bytes;
  for (int i = 0; i < side * side; ++i) {
    const auto [x, y, z] = moved_by(motion, on_hills(i % side, i / side));
    bytes += bytes_of(static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), 0.5F);
  }
  return bytes;
}

/// How far from the hills a matrix leaves a corner of those that `off` has moved, at the most.
double error_of(const Matrix& matrix, const Matrix& off) {
  double most = 0;
  for (const Position& corner : {on_hills(0, 0), on_hills(40, 0), on_hills(0, 40), on_hills(40, 40)})
    most = std::max(most, distance_between(moved_by(matrix * off, corner), corner));
  return most;
}

Matrix saved_matrix(Desktop& desktop) {
  const auto file = desktop.save("Matrix…", "pose.txt");
  const Matrix matrix = matrix_of(read_matrix(file));
  std::filesystem::remove(file);
  return matrix;
}

class Aligning : public InEachMode {
 protected:
  /// The scan is current, and is the second layer.
  std::string layers(const Matrix& off, const char* steps = "") {
    return fmt::format("{} --layer {} {} --view top --backend {}", word(scratch_.write("site.bin", hills(identity))),
                       word(scratch_.write("scan.bin", hills(off))), steps, backend());
  }

  ScratchDir scratch_;
};
RUN_IN_EACH_MODE(Aligning);

TEST_P(Aligning, PickedPairsAndThenAFitBringAScanOntoItsSiteAndTheRecipeDoesSoAgain) {
  const Matrix off = rigid_motion({1, 0.02, 0, 1.2}, on_hills(20, 20), {-32, 18, 5});
  Desktop desktop(layers(off));
  desktop.click("layer 2");
  desktop.click("Align");
  desktop.send("key f");
  // Towards the picture's left, clear of the plate.
  desktop.drag(desktop.spot("picture", 0.5, 0.95), desktop.spot("picture", 0.45, 0.95), 3);
  const auto pick = [&](const Position& place) { desktop.click(desktop.spot_of(vector_of(place))); };
  const auto pair = [&](int x, int y, int slip = 0) {
    pick(moved_by(off, on_hills(x, y)));
    pick(on_hills(x + slip, y));
  };
  pair(2, 2);
  // A second click on the same layer takes the place of the first.
  pick(on_hills(9, 9));
  pick(on_hills(36, 3));
  pick(moved_by(off, on_hills(36, 3)));
  EXPECT_THAT(desktop.text("pairs hint"), HasSubstr("three pairs"));
  pair(3, 36);
  EXPECT_EQ(desktop.text("pairs RMS residual"), "0.000");
  pair(10, 5, 1);
  EXPECT_GT(std::stod(desktop.text("pair 4 residual")), 2 * std::stod(desktop.text("pair 2 residual")));
  desktop.click("Move by the pairs");
  EXPECT_EQ(desktop.text("pair 4 apart"), desktop.text("pair 4 residual"));
  EXPECT_NEAR(error_of(saved_matrix(desktop), off), 0.4, 0.3);

  desktop.click("Fit closely");
  const std::string card = "step 4";
  EXPECT_EQ(desktop.text(card + " outcome"), "Converged");
  EXPECT_EQ(desktop.text(card + " RMS"), "0.0000");
  EXPECT_EQ(desktop.text(card + " Overlap"), "100.0%");
  EXPECT_EQ(desktop.text("pair 1 apart"), "0.000");
  EXPECT_THAT(desktop.text("pair 4 apart"), StartsWith("1.0"));
  const Matrix fitted = saved_matrix(desktop);
  EXPECT_LT(error_of(fitted, off), 1e-4);

  const Outcome again =
      run_program(fmt::format("info {} --recipe {} --save-matrix {}", word(scratch_.path() / "scan.bin"),
                              word(desktop.save("Recipe…", "recipe.json")), word(scratch_.path() / "again.txt")));
  ASSERT_EQ(again.status, 0) << again.error;
  EXPECT_EQ(matrix_of(read_matrix(scratch_.path() / "again.txt")), fitted);

  desktop.click("Undo");
  EXPECT_EQ(desktop.text("pair 4 apart"), desktop.text("pair 4 residual"));
  desktop.click("Undo");
  EXPECT_EQ(saved_matrix(desktop), identity);
}

TEST_P(Aligning, HandlesShiftAndTurnALayerAndEachDragIsOneEdit) {
  Desktop desktop(layers(identity));
  desktop.click("layer 2");
  desktop.send("key g");
  const double pixel = 10.0 / (desktop.spot_of({30, 20, 0}).x - desktop.spot_of({20, 20, 0}).x);
  const Spot arrow = desktop.spot("handle shift x");
  desktop.drag(arrow, {arrow.x - 50, arrow.y + 30});
  const Matrix shifted = saved_matrix(desktop);
  EXPECT_NEAR(shifted[0][3], -50 * pixel, pixel);
  EXPECT_EQ(shifted, (Matrix{{{1, 0, 0, shifted[0][3]}, {0, 1, 0, 0}, {0, 0, 1, 0}}}));

  const Spot middle = desktop.spot("handle move");
  const Spot knob = desktop.spot("handle turn z");
  desktop.drag(knob, {2 * middle.x - knob.x, knob.y});
  const Matrix turned = saved_matrix(desktop);
  EXPECT_NEAR(degrees_turned(turned), 90, 2);
  EXPECT_GT(turned[1][0], 0.99);
  EXPECT_LT(distance_between(moved_by(turned, {20, 20, 0}), moved_by(shifted, {20, 20, 0})), 1e-9);
  desktop.click("Undo");
  EXPECT_EQ(saved_matrix(desktop), shifted);

  desktop.move(desktop.spot("handle move"));
  desktop.send("mousedown 1");
  desktop.move({middle.x, middle.y + 80});
  EXPECT_NEAR(std::stod(desktop.text("dragged")), 80 * pixel, 2 * pixel);
  desktop.send("key Escape");
  desktop.send("mouseup 1");
  EXPECT_EQ(saved_matrix(desktop), shifted);
}

TEST_P(Aligning, AFitThatIsOutOfReachSaysSoAndStartsAgainFromWhereTheLayerIsPut) {
  const Matrix off = rigid_motion({1, 0, 0, 0.01}, on_hills(20, 20), {20, 20, 60});
  Desktop desktop(layers(off, "--against layer:1 --align 2"));
  desktop.click("layer 2");
  EXPECT_EQ(desktop.text("step 2 outcome"), "Not converged");
  EXPECT_THAT(desktop.text("step 2 warning"), HasSubstr("has not moved"));
  desktop.click("Align");
  desktop.click("Match the centres");
  EXPECT_EQ(desktop.text("step 1 title"), "Matrix");
  EXPECT_EQ(desktop.text("step 3 outcome"), "Converged");
  EXPECT_FALSE(desktop.shows("step 3 warning"));

  const Spot middle = desktop.spot("handle move");
  desktop.drag(middle, {middle.x + 12, middle.y});
  EXPECT_FALSE(desktop.shows("step 4 title"));
  EXPECT_NEAR(std::stod(desktop.text("step 3 Shift")), 0.7, 0.3);
  EXPECT_LT(error_of(saved_matrix(desktop), off), 1e-4);
}

}  // namespace
}  // namespace cloudsieve
